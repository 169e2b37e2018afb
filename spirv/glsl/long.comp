// One axis of a symmetric filter too wide for registers or shared memory. Each
// invocation makes 8 neighbouring pixels, and it is the weights that slide.
// args(0).x is the radius, and the weights follow from args(1).
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel.glsl"
#include "axis.glsl"

const int OUTPUTS = 8;

void main() {
    int line = ownLine(), first = groupAlong() * OUTPUTS, radius = int(args(0).x);
    vec4 sums[OUTPUTS];
    float w[OUTPUTS];
    UNROLLED (int o = 0; o < OUTPUTS; o++) { sums[o] = vec4(0); w[o] = 0.0; }

    LOOPED (int d = -radius; d < radius + OUTPUTS; d++) {
        UNROLLED (int o = OUTPUTS - 1; o > 0; o--) w[o] = w[o - 1];
        w[0] = d <= radius ? arg(4 + min(abs(d), radius)) : 0.0;
        vec4 c = load(0, pixel(first + d, line));
        UNROLLED (int o = 0; o < OUTPUTS; o++) sums[o] += w[o] * c;
    }
    UNROLLED (int o = 0; o < OUTPUTS; o++) store(pixel(first + o, line), sums[o]);
}
