// One axis of a symmetric filter too wide for registers or shared memory. Each
// invocation makes 8 neighbouring pixels, and it is the weights that slide.
#version 450
#define VKFX_SIGNED
#include "kernel.glsl"
#include "axis.glsl"

layout(constant_id = 1) const int CAPACITY = 64; // of weights; more than the radius
layout(push_constant) uniform Parameters {
    int reach;
    vec4 weights[CAPACITY / 4];
};

const int OUTPUTS = 8;

float weight(int distance) { return weights[distance >> 2][distance & 3]; }

void main() {
    int line = ownLine(), first = groupAlong() * OUTPUTS, radius = reach;
    vec4 sums[OUTPUTS];
    float w[OUTPUTS];
    UNROLLED (int o = 0; o < OUTPUTS; o++) { sums[o] = vec4(0); w[o] = 0.0; }

    LOOPED (int d = -radius; d < radius + OUTPUTS; d++) {
        UNROLLED (int o = OUTPUTS - 1; o > 0; o--) w[o] = w[o - 1];
        w[0] = d <= radius ? weight(min(abs(d), radius)) : 0.0;
        vec4 c = pixel(onLine(first + d, line));
        UNROLLED (int o = 0; o < OUTPUTS; o++) sums[o] += w[o] * c;
    }
    UNROLLED (int o = 0; o < OUTPUTS; o++) store(onLine(first + o, line), sums[o]);
}
