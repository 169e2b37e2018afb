// Stores a plane to a buffer. That is only by quads, since an invocation must own whole words.
#version 450
#include "common.glsl"
#include "plane.glsl"
#include "quads.glsl"

layout(binding = 0) writeonly buffer Words { int words[]; };

int width = size.x;
float gain = codes;

// The linker makes this the per-pixel work that is fused into the store.
vec4 fused(const vec4 c, const ivec2 p) { return c; }

ivec2 extent() { return ivec2(width, sizeInQuads.y); }

void storeQuad(const ivec2 at, const vec4 samples) {
    if (any(greaterThanEqual(uvec2(at), uvec2(sizeInQuads)))) return;
    vec4 quad = samples;
    UNROLLED (int i = 0; i < TEXELS_PER_QUAD; i++) {
        int x = at.x * TEXELS_PER_QUAD + i;
        if (i == 0 || x < width) setTexel(quad, i, fused(texelOf(quad, i), ivec2(x, at.y)));
    }
    ivec4 code = ROUNDED(clamp(quad * gain, 0.0, gain - 1.0)) << PADDING;
    int first = code.x | code.y << SAMPLE_BITS, second = code.z | code.w << SAMPLE_BITS;
    int word = firstWord + at.y * rowWords + at.x * SAMPLE_BYTES;
    if (SAMPLE_BYTES == 1) {
        words[word] = first | second << 16;
    } else {
        words[word] = first;
        words[word + 1] = second;
    }
}

void main() {}
