// How pixels lie in a buffer as samples: in planes or interleaved, with or without
// subsampled chroma.

layout(constant_id = 1) const int SAMPLE_BYTES = 1;
layout(constant_id = 2) const int CHANNELS = 1;
// Samples from one pixel of a channel to the next.
layout(constant_id = 3) const int FIRST_STEP = 1;
layout(constant_id = 4) const int CHROMA_STEP = 1;
// 1 along an axis where channels 1 and 2 have half the samples.
layout(constant_id = 5) const int SHIFT_X = 0;
layout(constant_id = 6) const int SHIFT_Y = 0;
// 1 along an axis where chroma lies on the even pixels, 0 where between two.
layout(constant_id = 7) const int COSITED_X = 0;
layout(constant_id = 8) const int COSITED_Y = 0;
// 1 where the rows of halved chroma belong to two fields in turn. Each then lies a quarter
// of the way between two rows of the top field, or three quarters between two of the bottom.
layout(constant_id = 9) const int FIELDS = 0;
// Whether colour may leave 0..1, since it goes from samples to samples.
layout(constant_id = 10) const bool UNCLAMPED = false;
// The unused bits below each sample, as P010 has.
layout(constant_id = 11) const int PADDING = 0;

const ivec2 SHIFT = ivec2(SHIFT_X, SHIFT_Y), COSITED = ivec2(COSITED_X, COSITED_Y);
const int PER_WORD = 4 / SAMPLE_BYTES, CODE_MASK = (1 << 8 * SAMPLE_BYTES - PADDING) - 1;

layout(push_constant) uniform Parameters {
    ivec2 size;
    float largest;
    ivec4 offsets, strides; // of each channel, in samples
    mat4 matrix;            // with the bias, from samples to colour or back
    vec4 bias;
};

// Copies, since a software device would reload uniforms on every loop iteration.
ivec4 channelOffset = offsets, channelStride = strides;
mat4 gain = matrix;
vec4 lift = bias;

int sampleStep(int channel) { return channel == 0 ? FIRST_STEP : CHROMA_STEP; }
