// Loads a plane from a buffer, by texels or by quads.
#version 450
#include "common.glsl"
#include "plane.glsl"
#include "quads.glsl"
#include "load.glsl"

layout(binding = 0) readonly buffer Words { int words[]; };

const int TEXEL_BITS = SAMPLE_BITS * CHANNELS;

float unit = 1.0 / codes;

// Where a row's last texel lies. The rest of its word is padding.
int lastBit = (size.x - 1) * TEXEL_BITS, lastWord = lastBit >> 5, lastShift = lastBit & 31;

float sampleOf(int word, int i) { return float(word >> SAMPLE_BITS * i + PADDING & CODE_MASK) * unit; }

vec4 texel(ivec2 p) {
    int bit = p.x * TEXEL_BITS, word = words[firstWord + p.y * rowWords + (bit >> 5)] >> (bit & 31);
    return vec4(sampleOf(word, 0), CHANNELS == 2 ? sampleOf(word, 1) : 0.0, 0, 1);
}

// Word x of a row whose first and last texels repeat for ever.
int clampedWord(int row, int x) {
    int word = words[row + clamp(x, 0, lastWord)];
    if (TEXEL_BITS == 32) return word;
    int edge = word >> (x < 0 ? 0 : lastShift) & (1 << TEXEL_BITS) - 1;
    if (TEXEL_BITS == 8) edge |= edge << 8;
    int outside = x < 0 || x > lastWord ? -1 : x == lastWord ? -1 << lastShift : 0;
    return word & ~outside | (edge | edge << 16) & outside;
}

vec4 fetchQuad(const ivec2 at) {
    int y = clamp(at.y, 0, knownSize.y - 1), row = firstWord + y * rowWords;
    int first = clampedWord(row, at.x * SAMPLE_BYTES);
    int second = SAMPLE_BYTES == 2 ? clampedWord(row, 2 * at.x + 1) : first >> 16;
    vec4 quad = vec4(sampleOf(first, 0), sampleOf(first, 1), sampleOf(second, 0), sampleOf(second, 1));
    UNROLLED (int i = 0; i < TEXELS_PER_QUAD; i++)
        setTexel(quad, i, fused(texelOf(quad, i), ivec2(clamp(at.x * TEXELS_PER_QUAD + i, 0, knownSize.x - 1), y)));
    return quad;
}
