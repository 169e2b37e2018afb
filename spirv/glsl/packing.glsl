// The fields of a packing constant, which says how pixels lie in memory.

const uint IN_SAMPLER = 0u, IN_STORAGE = 1u, IN_WORDS = 2u, IN_SAMPLES = 3u;

uint holder(uint packing) { return packing & 3u; }
bool swapsRedAndBlue(uint packing) { return (packing & 4u) != 0u; }
int sampleBytes(uint packing) { return (packing & 8u) != 0u ? 2 : 1; }
int channels(uint packing) { return int(packing >> 4) & 7; }

// Samples from one pixel of a channel to the next.
int sampleStep(uint packing, int channel) { return int(packing >> (channel == 0 ? 7 : 10)) & 7; }

// 1 along an axis where channels 1 and 2 have half the samples.
ivec2 chromaShift(uint packing) { return ivec2(packing >> 13, packing >> 14) & 1; }

// 1 along an axis where chroma lies on the even pixels, 0 where between two.
ivec2 cosited(uint packing) { return ivec2(packing >> 15, packing >> 16) & 1; }
