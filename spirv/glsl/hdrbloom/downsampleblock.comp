// Downsamples both axes in one dispatch, for software devices, where a store costs as much
// as five loads. Each invocation walks down the source under BLOCK outputs, and shrinks
// each row in registers.
#version 450
#include "kernel.glsl"

layout(constant_id = 1) const int WIDTH = 2;
layout(constant_id = 2) const int BLOCK = 8;
layout(constant_id = 3) const int SIXTEENTHS = 32; // the ratio across, rounded down
layout(push_constant) uniform Parameters {
    int strip; // in outputs
};

#include "downsample.glsl"

// The texels that output o may lie over, counted from the block's first.
#define FROM(o) (SIXTEENTHS * (o) >> 4)
#define UP_TO(o) ((SIXTEENTHS + 1) * ((o) + WIDTH) + 31 >> 4)
const int SPAN = UP_TO(BLOCK - 1), TAPS = SPAN - FROM(BLOCK - 1) + 1;

int first = int(gl_GlobalInvocationID.x) * BLOCK, left;
float weights[BLOCK * TAPS];

void loadTexels(int y) {
    vec4 texels[SPAN];
    UNROLLED (int i = 0; i < SPAN; i++) texels[i] = pixel(ivec2(left + i, y));
    UNROLLED (int o = 0; o < BLOCK; o++) {
        loaded[o] = vec4(0);
        UNROLLED (int i = 0; i < TAPS; i++)
            if (FROM(o) + i < UP_TO(o)) loaded[o] += weights[o * TAPS + i] * texels[min(FROM(o) + i, SPAN - 1)];
    }
}

void emit(int y, int o, vec4 c) { store(ivec2(first + o, y), c); }

void main() {
    Line across = lineOf(WIDTH, sizeOf(source).x, pictureSize().x);
    left = firstTexel(across, first);
    UNROLLED (int o = 0; o < BLOCK; o++) UNROLLED (int i = 0; i < TAPS; i++) {
        int texel = left + FROM(o) + i;
        weights[o * TAPS + i] = areaBefore(WIDTH, offsetOf(across, texel + 1, first + o))
            - areaBefore(WIDTH, offsetOf(across, texel, first + o));
    }
    int top = int(gl_WorkGroupID.y) * strip;
    downsampleLines(lineOf(WIDTH, sizeOf(source).y, pictureSize().y), top, min(top + strip, pictureSize().y));
}
