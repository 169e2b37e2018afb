// Upsamples to twice the height and any width, as the mean of four bilinear taps that are half a texel off
// centre. That is three texels on each axis. An invocation makes ROWS pixels down a column, which share their
// loads.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const int ROWS = 4;
layout(push_constant) uniform Parameters {
    float gain;
};

void shade(ivec2 p) {
    TexelPos pos = offsetBy(texelPosOf(ivec2(p.x, 0), pictureSize(), sizeOf(source)), vec2(0.5, 0));
    vec3 weights = 0.5 * gain * vec3(1.0 - pos.fraction.x, 1, pos.fraction.x);
    vec4 rows[ROWS / 2 + 2];
    UNROLLED (int y = 0; y < ROWS / 2 + 2; y++) {
        rows[y] = vec4(0);
        UNROLLED (int x = 0; x < 3; x++) rows[y] += weights[x] * pixel(ivec2(pos.texel.x + x, p.y * (ROWS / 2) + y) - 1);
    }
    UNROLLED (int y = 0; y < ROWS; y++) {
        float above = (y & 1) == 0 ? 0.375 : 0.125;
        store(ivec2(p.x, p.y * ROWS + y),
            above * rows[y >> 1] + 0.5 * rows[(y >> 1) + 1] + (0.5 - above) * rows[(y >> 1) + 2]);
    }
}
