// Loads pixels from samples in a buffer: YUV planes, grey, or interleaved RGB.
#version 450
#include "common.glsl"
#include "packing.glsl"
#include "load.glsl"

layout(binding = 0) readonly buffer Words { uint sourceWords[]; };

float packedSample(int channel, ivec2 p) {
    int at = channelOffset[channel] + p.y * channelStride[channel] + p.x * sampleStep(channel);
    uint word = sourceWords[at >> (3 - SAMPLE_BYTES)] >> (at * SAMPLE_BYTES * 8 & 31);
    return float(int(word) >> PADDING & CODE_MASK);
}

// Where a pixel lies among the chroma samples, in quarters of one.
ivec2 chromaQuarters(ivec2 p, ivec2 shift) { return (p << (2 - shift)) - shift * (1 - COSITED); }

// The two rows of halved chroma that row y lies between, and the second one's share.
ivec2 chromaRows(int y, out float share) {
    int last = (knownSize.y - 1) >> 1;
    if (FIELDS == 0) {
        int quarters = chromaQuarters(ivec2(0, y), ivec2(0, 1)).y;
        share = float(quarters & 3) * 0.25;
        return clamp((quarters >> 2) + ivec2(0, 1), 0, last);
    }
    int field = y & 1, eighths = 4 * (y >> 1) - 1 - 2 * field;
    share = float(eighths & 7) * 0.125;
    return min(2 * max(min((eighths >> 3) + ivec2(0, 1), (last - field) >> 1), 0) + field, last);
}

vec4 fromSamples(vec4 samples) { return UNCLAMPED ? gain * samples + lift : max(gain * samples + lift, 0.0); }

// Chroma is enlarged bilinearly.
float packedChroma(int channel, ivec2 p) {
    ivec2 shift = SHIFT;
    int quarters = chromaQuarters(p, shift).x;
    int left = max(quarters >> 2, 0), right = min((quarters >> 2) + 1, (knownSize.x - 1) >> shift.x);
    vec2 t = vec2(float(quarters & 3) * 0.25, 0);
    ivec2 at = shift.y == 1 ? chromaRows(p.y, t.y) : p.yy;
    float rows[2];
    UNROLLED (int i = 0; i <= shift.y; i++) {
        int y = i == 0 ? at.x : at.y;
        rows[i] = packedSample(channel, ivec2(left, y));
        if (shift.x == 1) rows[i] = mix(rows[i], packedSample(channel, ivec2(right, y)), t.x);
    }
    return shift.y == 1 ? mix(rows[0], rows[1], t.y) : rows[0];
}

vec4 texel(ivec2 p) {
    vec4 c = vec4(0);
    UNROLLED (int i = 0; i < CHANNELS; i++) c[i] = i == 1 || i == 2 ? packedChroma(i, p) : packedSample(i, p);
    return fromSamples(c);
}

// Rows are padded to whole blocks, so a block of 4:2:0 takes 14 reads where its
// pixels one by one would take 72.
const int BLOCK = 8;

// Samples -1 to count of a channel, for a block of count. Those past the row's
// ends repeat its edge, and the two outside the block are read only if asked for.
float[BLOCK + 2] blockSamples(int channel, int block, int row, int count, int last) {
    int step = sampleStep(channel);
    int place = step == 1 ? 0 : step == 2 ? channel - 1 : channel; // among those it is interleaved with
    int start = channelOffset[channel] - place + row * channelStride[channel] + block * count * step;
    uint words[2 * BLOCK];
    UNROLLED (int w = 0; w < count * step / PER_WORD; w++) words[w] = sourceWords[(start >> (3 - SAMPLE_BYTES)) + w];

    float samples[BLOCK + 2];
    samples[0] = count < BLOCK && COSITED.x == 0 ? packedSample(channel, ivec2(max(block * count - 1, 0), row)) : 0.0;
    UNROLLED (int i = 0; i < count; i++) {
        int n = i * step + place;
        float value = float(int(words[n / PER_WORD] >> (32 / PER_WORD * (n % PER_WORD) + PADDING)) & CODE_MASK);
        samples[i + 1] = i > 0 && block * count + i > last ? samples[i] : value;
    }
    if (count < BLOCK) samples[count + 1] = packedSample(channel, ivec2(min((block + 1) * count, last), row));
    return samples;
}

void unpackChannel(inout vec4 pixels[BLOCK], int channel, int block, int y) {
    ivec2 shift = channel == 1 || channel == 2 ? SHIFT : ivec2(0), last = (knownSize - 1) >> shift;
    float down = 0.0;
    ivec2 rows = shift.y == 1 ? chromaRows(y, down) : ivec2(y);
    UNROLLED (int r = 0; r <= shift.y; r++) {
        float samples[BLOCK + 2] = blockSamples(channel, block, r == 0 ? rows.x : rows.y, BLOCK >> shift.x, last.x);
        float share = shift.y == 0 ? 1.0 : r == 0 ? 1.0 - down : down;
        UNROLLED (int i = 0; i < BLOCK; i++) {
            int across = chromaQuarters(ivec2(i, 0), shift).x, at = (across >> 2) + 1;
            pixels[i][channel] += share
                * ((across & 3) == 0 ? samples[at] : mix(samples[at], samples[at + 1], float(across & 3) * 0.25));
        }
    }
}

vec4[BLOCK] unpackBlock(int block, int y) {
    vec4 pixels[BLOCK];
    UNROLLED (int i = 0; i < BLOCK; i++) pixels[i] = vec4(0);
    // Not a loop: Mesa 22 unrolls none whose inner loops depend on it, and would
    // then keep the arrays in memory.
    unpackChannel(pixels, 0, block, y);
    if (CHANNELS > 1) unpackChannel(pixels, 1, block, y);
    if (CHANNELS > 2) unpackChannel(pixels, 2, block, y);
    if (CHANNELS > 3) unpackChannel(pixels, 3, block, y);
    UNROLLED (int i = 0; i < BLOCK; i++)
        pixels[i] = i > 0 && block * BLOCK + i >= knownSize.x ? pixels[i - 1] : fromSamples(pixels[i]);
    return pixels;
}

vec4[BLOCK] fetchBlock(const ivec2 at) {
    int y = clamp(at.y, 0, knownSize.y - 1);
    vec4 pixels[BLOCK] = unpackBlock(at.x, y);
    UNROLLED (int i = 0; i < BLOCK; i++) pixels[i] = fused(pixels[i], ivec2(min(at.x * BLOCK + i, knownSize.x - 1), y));
    return pixels;
}
