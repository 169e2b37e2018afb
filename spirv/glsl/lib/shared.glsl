// Texels in shared memory: as half floats, unless the graph is 32-bit. First declare WORDS, 2 or 4
// for each, and PLANE, how many there is room for. Each word lies in a plane of its own, so that
// neighbouring texels are in neighbouring banks.

shared uint cache[WORDS * PLANE];

void put(int at, vec4 c) {
    uvec4 words = WORDS == 4 ? floatBitsToUint(c)
        : uvec4(packHalf2x16(nearestHalf(c).rg), packHalf2x16(nearestHalf(c).ba), 0, 0);
    UNROLLED (int i = 0; i < WORDS; i++) cache[i * PLANE + at] = words[i];
}

vec4 get(int at) {
    uvec4 words = uvec4(0);
    UNROLLED (int i = 0; i < WORDS; i++) words[i] = cache[i * PLANE + at];
    return WORDS == 4 ? uintBitsToFloat(words) : vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}
