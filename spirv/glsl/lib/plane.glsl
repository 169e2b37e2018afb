// How one plane of a video lies in a buffer of words. A texel is one sample, or an interleaved pair. A quad is
// four neighbouring samples of a row, which is the least that is whole words at either depth.
// A sample is read as its code divided by 2^bits, so that a change of depth is exact.

layout(constant_id = 1) const int SAMPLE_BYTES = 1;
layout(constant_id = 2) const int CHANNELS = 1;
layout(constant_id = 11) const int PADDING = 0; // the unused bits below each sample, as P010 has
layout(push_constant) uniform Parameters {
    ivec2 size;
    int offset, stride; // in words
    float codes;        // 2^bits
};

const int SAMPLE_BITS = 8 * SAMPLE_BYTES, CODE_MASK = (1 << SAMPLE_BITS - PADDING) - 1;
const int TEXELS_PER_QUAD = 4 / CHANNELS;

// Copies, since a software device would reload uniforms on every loop iteration.
int firstWord = offset, rowWords = stride;
ivec2 sizeInQuads = ivec2((size.x * CHANNELS + 3) >> 2, size.y);

ivec2 extentInQuads() { return sizeInQuads; }
