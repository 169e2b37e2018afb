// One axis of a symmetric filter, for GPUs. A group loads a strip of 8 lines into
// shared memory once, and each invocation then makes OUTPUTS neighbouring pixels
// from registers, reading each cached texel once. Texels are cached as half floats
// unless the graph is 32-bit; then OUTPUTS is 4, so that radius 30 fits in 16 KiB.
#version 450
#define VKFX_SIGNED
#include "kernel.glsl"
#include "axis.glsl"
#include "weights.glsl"
#include "border.glsl"

layout(constant_id = 3) const int OUTPUTS = 8;
layout(constant_id = 4) const int WORDS = 2; // per texel: 2 or 4

const int LINES = 8, SEGMENTS = 16; // the group's size
const int STRIP = SEGMENTS * OUTPUTS;
const int SPAN = STRIP + 2 * RADIUS;
const int PITCH = LINES + (4 - WORDS) / 2; // the spare word spreads segments over the banks
const int PLANE = SPAN * PITCH;
#include "shared.glsl"

void main() {
    int first = groupAlong() * STRIP, firstLine = groupAcross() * LINES;

    // Neighbouring invocations load neighbours in a row, on either axis.
    LOOPED (int i = int(gl_LocalInvocationIndex); i < SPAN * LINES; i += LINES * SEGMENTS) {
        int along = AXIS == 0 ? i % SPAN : i / LINES, line = AXIS == 0 ? i / SPAN : i % LINES;
        put(along * PITCH + line, pixel(onLine(first - RADIUS + along, firstLine + line)));
    }
    barrier();

    int line = int(gl_LocalInvocationID.x), segment = int(gl_LocalInvocationID.y);
    vec4 sums[OUTPUTS];
    UNROLLED (int o = 0; o < OUTPUTS; o++) sums[o] = vec4(0);
    UNROLLED (int i = 0; i < OUTPUTS + 2 * RADIUS; i++) {
        vec4 c = get((segment * OUTPUTS + i) * PITCH + line);
        UNROLLED (int o = 0; o < OUTPUTS; o++)
            if (abs(i - o - RADIUS) <= RADIUS) sums[o] += weight(abs(i - o - RADIUS)) * c;
    }
    UNROLLED (int o = 0; o < OUTPUTS; o++) {
        int along = first + segment * OUTPUTS + o;
        if (!inBorder(along, lineLength())) store(onLine(along, firstLine + line), sums[o]);
    }
    if (segment < BORDER_JOBS) storeBorder(segment, first, first + STRIP, firstLine + line);
}
