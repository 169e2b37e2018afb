// Writes pixels as samples in a buffer: YUV planes, grey, or interleaved RGB. Each
// invocation takes 8 pixels of one chroma row, so that it owns whole words; rows
// are padded to match. Chroma is reduced by (1, 2, 1) / 4 where it is co-sited, and
// by (1, 1) / 2 elsewhere.
#version 450
#include "kernel.glsl"
#include "packing.glsl"
#include "block.glsl"

layout(binding = 2) writeonly buffer To { uint targetWords[]; };

float largestSample = largest;
vec4 pixels[BLOCK]; // in sample values

// Writes the samples of count pixels to a row of the plane that starts with the
// given channel.
void writeRow(int channel, int count, int row) {
    int step = sampleStep(channel);
    int start = channelOffset[channel] + row * channelStride[channel] + int(gl_GlobalInvocationID.x) * count * step;
    UNROLLED (int w = 0; w < count * step / PER_WORD; w++) {
        uint word = 0u;
        UNROLLED (int i = 0; i < PER_WORD; i++) {
            int n = w * PER_WORD + i;
            word |= uint(ROUNDED(clamp(pixels[n / step][channel + n % step], 0.0, largestSample))) << (32 / PER_WORD * i);
        }
        targetWords[(start >> (3 - SAMPLE_BYTES)) + w] = word;
    }
}

// The weight of the pixel at offset -1, 0 or 1 from an even one.
float share(int axis, int offset) {
    if (SHIFT[axis] == 0) return 1.0;
    return COSITED[axis] == 1 && offset != 0 ? 0.25 : 0.5;
}

void main() {
    ivec2 shift = SHIFT, before = shift * COSITED;
    ivec2 origin = ivec2(gl_GlobalInvocationID.x * BLOCK, gl_GlobalInvocationID.y << shift.y);
    if (origin.x >= size.x || origin.y >= size.y) return;

    vec4 chroma[BLOCK];
    UNROLLED (int i = 0; i < BLOCK; i++) chroma[i] = vec4(0);
    LOOPED (int dy = -before.y; dy <= shift.y; dy++) {
        vec4 loaded[BLOCK] = vkfx_fetchBlock(source, ivec2(gl_GlobalInvocationID.x, origin.y + dy));
        UNROLLED (int dx = -before.x; dx < BLOCK; dx++) {
            vec4 c = dx < 0 ? pixel(origin + ivec2(dx, dy)) : loaded[max(dx, 0)];
            c = gain * clamp(c, 0.0, 1.0) + lift;
            if (dx >= 0) {
                pixels[dx] = c;
                chroma[dx >> shift.x] += share(0, dx & shift.x) * share(1, dy) * c;
            }
            if (before.x == 1 && (dx & 1) == 1 && dx < BLOCK - 1) chroma[(dx + 1) >> 1] += share(0, -1) * share(1, dy) * c;
        }
        if (dy >= 0 && origin.y + dy < size.y) writeRow(0, BLOCK, origin.y + dy);
    }
    if (CHANNELS == FIRST_STEP) return;

    UNROLLED (int i = 0; i < BLOCK; i++) pixels[i] = chroma[i];
    writeRow(1, BLOCK >> shift.x, int(gl_GlobalInvocationID.y));
    if (CHROMA_STEP == 1) writeRow(2, BLOCK >> shift.x, int(gl_GlobalInvocationID.y));
}
