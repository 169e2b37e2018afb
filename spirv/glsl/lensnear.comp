// How much the near layer hides, or given that, the layer's blurred colour.
#version 450
#include "lens.glsl"

layout(constant_id = 1) const bool COLOR = false;
layout(binding = 2) uniform sampler2D circles;
layout(binding = 3) uniform sampler2D nearby;
layout(binding = 4) uniform sampler2D covers;

void shade(ivec2 p) {
    float cover = COLOR ? pixel(covers, p).r : 1.0;
    int reach = ROUNDED(floor((cover > 0.0 ? pixel(nearby, p / BLOCK).r : 0.0) + 0.499));
    vec4 sum = vec4(0);
    float total = 0.0;
    LOOPED (int y = -reach; y <= reach; y++) LOOPED (int x = -reach; x <= reach; x++) {
        float circle = pixel(circles, p + ivec2(x, y)).r, weight = nearness(circle) * disc(abs(circle), length(vec2(x, y)));
        if (COLOR) sum += weight * pixel(p + ivec2(x, y));
        total += weight;
    }
    store(p, COLOR ? sum * (cover / max(total, 1e-30)) : vec4(min(total, 1.0)));
}
