// Writes pixels as samples in a buffer: YUV planes, grey, or interleaved RGB. Each
// invocation takes 8 pixels of one chroma row, so that it owns whole words; rows
// are padded to match. Chroma is reduced by (1, 2, 1) / 4 where it is co-sited, and
// by (1, 1) / 2 elsewhere, or within a field by (3, 1) / 4 towards the nearer row.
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
            word |= uint(ROUNDED(clamp(pixels[n / step][channel + n % step], 0.0, largestSample))) << (32 / PER_WORD * i + PADDING);
        }
        targetWords[(start >> (3 - SAMPLE_BYTES)) + w] = word;
    }
}

// The weight of the pixel at offset -1, 0 or 1 from an even one.
float share(int axis, int offset) {
    if (SHIFT[axis] == 0) return 1.0;
    if (axis == 1 && FIELDS == 1) return offset == int(gl_GlobalInvocationID.y & 1u) ? 0.75 : 0.25;
    return COSITED[axis] == 1 && offset != 0 ? 0.25 : 0.5;
}

void main() {
    ivec2 shift = SHIFT, before = shift * COSITED;
    int chromaRow = int(gl_GlobalInvocationID.y);
    ivec2 origin = ivec2(gl_GlobalInvocationID.x * BLOCK, (chromaRow << shift.y) - (chromaRow & FIELDS));
    if (origin.x >= size.x || origin.y >= size.y) return;

    vec4 chroma[BLOCK];
    UNROLLED (int i = 0; i < BLOCK; i++) chroma[i] = vec4(0);
    LOOPED (int dy = -before.y; dy <= shift.y; dy++) {
        // Past the picture's end, a field repeats its own last row.
        int y = origin.y + (dy << FIELDS), read = FIELDS == 1 && y >= size.y ? origin.y : y;
        vec4 loaded[BLOCK] = vkfx_fetchBlock(source, ivec2(gl_GlobalInvocationID.x, read));
        UNROLLED (int dx = -before.x; dx < BLOCK; dx++) {
            vec4 c = dx < 0 ? pixel(ivec2(origin.x + dx, read)) : loaded[max(dx, 0)];
            c = gain * (UNCLAMPED ? c : clamp(c, 0.0, 1.0)) + lift;
            if (dx >= 0) {
                pixels[dx] = c;
                chroma[dx >> shift.x] += share(0, dx & shift.x) * share(1, dy) * c;
            }
            if (before.x == 1 && (dx & 1) == 1 && dx < BLOCK - 1) chroma[(dx + 1) >> 1] += share(0, -1) * share(1, dy) * c;
        }
        if (dy >= 0 && y < size.y) writeRow(0, BLOCK, y);
    }
    if (CHANNELS == FIRST_STEP || FIELDS == 1 && 2 * chromaRow >= size.y) return;

    UNROLLED (int i = 0; i < BLOCK; i++) pixels[i] = chroma[i];
    writeRow(1, BLOCK >> shift.x, chromaRow);
    if (CHROMA_STEP == 1) writeRow(2, BLOCK >> shift.x, chromaRow);
}
