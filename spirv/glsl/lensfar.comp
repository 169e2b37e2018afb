// Blurs the layer behind the plane in focus.
#version 450
#include "lens.glsl"

layout(binding = 2) uniform sampler2D circles;

void shade(ivec2 p) {
    float own = pixel(circles, p).r;
    // A sharp texel takes its neighbours' blur, for the enlarging to find beside it.
    float radius = mix(1.5, max(abs(own), 0.5), blurred(own));
    int reach = ROUNDED(floor(radius + 0.499));
    vec4 sum = vec4(0);
    float total = 0.0;
    LOOPED (int y = -reach; y <= reach; y++) LOOPED (int x = -reach; x <= reach; x++) {
        float circle = pixel(circles, p + ivec2(x, y)).r;
        float weight = max(1.0 - nearness(circle), 1e-9) * max(blurred(circle), 1e-5)
            * disc(circle >= own || own < 0.0 ? radius : max(circle, 0.5), length(vec2(x, y)));
        sum += weight * pixel(p + ivec2(x, y));
        total += weight;
    }
    store(p, sum * (1.0 / max(total, 1e-30)));
}
