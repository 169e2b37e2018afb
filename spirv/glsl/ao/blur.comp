// One axis of a depth-aware blur over the 4x4 pattern of horizons.comp.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 0) const int AXIS = 0;
layout(push_constant) uniform Parameters {
    float radius;
};

void shade(ivec2 p) {
    vec2 taps[5];
    UNROLLED (int i = 0; i < 5; i++) taps[i] = pixel(p + (i - 2) * ivec2(1 - AXIS, AXIS)).rg;
    float own = taps[2].y, before = own - taps[1].y, after = taps[3].y - own;
    float slope = clamp(0.0, min(before, after), max(before, after));
    // A step in depth of a quarter of the radius separates two surfaces.
    float steep = 4.0 / (own * own * radius);
    vec2 sum = vec2(taps[2].x, 1);
    UNROLLED (int i = 0; i < 5; i++) if (i != 2)
        sum += vec2(taps[i].x, 1) * (i % 4 == 0 ? 0.5 : 1.0)
            * max(1.0 - abs(taps[i].y - own - slope * float(i - 2)) * steep, 0.0);
    store(p, vec4(sum.x / sum.y, own, 0, 1));
}
