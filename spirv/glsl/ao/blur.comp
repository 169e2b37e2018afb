// One axis of a depth-aware blur over the 4x4 pattern of horizons.comp. It is a box of 4, twice.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 0) const int AXIS = 0;
layout(push_constant) uniform Parameters {
    float radius;
};

void shade(ivec2 p) {
    vec2 taps[7];
    UNROLLED (int i = 0; i < 7; i++) taps[i] = pixel(p + (i - 3) * ivec2(1 - AXIS, AXIS)).rg;
    float own = taps[3].y, before = own - taps[2].y, after = taps[4].y - own;
    float slope = clamp(0.0, min(before, after), max(before, after));
    // A step in depth of a quarter of the radius separates two surfaces.
    float steep = 4.0 / (own * own * radius);
    vec2 sum = 4.0 * vec2(taps[3].x, 1);
    UNROLLED (int i = 0; i < 7; i++) if (i != 3)
        sum += vec2(taps[i].x, 1) * float(4 - abs(i - 3)) * max(1.0 - abs(taps[i].y - own - slope * float(i - 3)) * steep, 0.0);
    store(p, vec4(sum.x / sum.y, own, 0, 1));
}
