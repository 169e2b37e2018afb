// Loads source 0 in blocks of 8 pixels along a row. A packed frame's rows are
// padded to whole blocks, so a block of 4:2:0 takes 14 reads where its pixels one
// by one would take 72.

const int BLOCK = 8;

// Samples -1 to count of a channel, for a block of count. Those past the row's
// ends repeat its edge, and the two outside the block are read only if asked for.
float[BLOCK + 2] blockSamples(int channel, int block, int row, int count, int last) {
    int step = sampleStep(SOURCE, channel), perWord = 4 / sampleBytes(SOURCE);
    int place = step == 1 ? 0 : step == 2 ? channel - 1 : channel; // among those it is interleaved with
    int start = sourcePacking.offset[channel] - place + row * sourcePacking.stride[channel] + block * count * step;
    uint words[2 * BLOCK];
    UNROLLED (int w = 0; w < count * step / perWord; w++) words[w] = sourceWords[(start >> (3 - sampleBytes(SOURCE))) + w];

    float samples[BLOCK + 2];
    samples[0] = count < BLOCK && cosited(SOURCE).x == 0 ? packedSample(channel, ivec2(max(block * count - 1, 0), row)) : 0.0;
    UNROLLED (int i = 0; i < count; i++) {
        int n = i * step + place;
        float value = float(int(words[n / perWord] >> (32 / perWord * (n % perWord))) & ((1 << 32 / perWord) - 1));
        samples[i + 1] = i > 0 && block * count + i > last ? samples[i] : value;
    }
    if (count < BLOCK) samples[count + 1] = packedSample(channel, ivec2(min((block + 1) * count, last), row));
    return samples;
}

void unpackChannel(inout vec4 pixels[BLOCK], int channel, int block, int y) {
    ivec2 shift = channel == 1 || channel == 2 ? chromaShift(SOURCE) : ivec2(0), last = (sizeOf(0) - 1) >> shift;
    int down = chromaQuarters(ivec2(0, y), shift).y;
    UNROLLED (int r = 0; r <= shift.y; r++) {
        float samples[BLOCK + 2] = blockSamples(channel, block, clamp((down >> 2) + r, 0, last.y), BLOCK >> shift.x, last.x);
        float share = shift.y == 0 ? 1.0 : r == 0 ? 1.0 - float(down & 3) * 0.25 : float(down & 3) * 0.25;
        UNROLLED (int i = 0; i < BLOCK; i++) {
            int across = chromaQuarters(ivec2(i, 0), shift).x, at = (across >> 2) + 1;
            pixels[i][channel] += share * ((across & 3) == 0 ? samples[at] : mix(samples[at], samples[at + 1], float(across & 3) * 0.25));
        }
    }
}

vec4[BLOCK] unpackBlock(int block, int y) {
    vec4 pixels[BLOCK];
    UNROLLED (int i = 0; i < BLOCK; i++) pixels[i] = vec4(0);
    // Not a loop: Mesa 22 unrolls none whose inner loops depend on it, and would
    // then keep the arrays in memory.
    unpackChannel(pixels, 0, block, y);
    if (channels(SOURCE) > 1) unpackChannel(pixels, 1, block, y);
    if (channels(SOURCE) > 2) unpackChannel(pixels, 2, block, y);
    if (channels(SOURCE) > 3) unpackChannel(pixels, 3, block, y);
    UNROLLED (int i = 0; i < BLOCK; i++) pixels[i] = i > 0 && block * BLOCK + i >= sizeOf(0).x ? pixels[i - 1] : fromSamples(pixels[i]);
    return pixels;
}

// As load() for each pixel of a block, which must start inside the source.
vec4[BLOCK] loadBlock(int block, int y) {
    vec4 pixels[BLOCK];
    y = clamp(y, 0, sizeOf(0).y - 1);
    if (holder(SOURCE) == IN_SAMPLES) pixels = unpackBlock(block, y);
    UNROLLED (int i = 0; i < BLOCK; i++) {
        ivec2 p = ivec2(min(block * BLOCK + i, sizeOf(0).x - 1), y);
        pixels[i] = holder(SOURCE) == IN_SAMPLES ? runHook(0, pixels[i], p, sizeOf(0)) : load(0, p);
    }
    return pixels;
}
