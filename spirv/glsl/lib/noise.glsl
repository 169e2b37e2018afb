// Noise in integer arithmetic, so that every device makes the same.

uint scramble(uint v) {
    v = (v ^ v >> 16) * 0x7feb352du;
    v = (v ^ v >> 15) * 0x846ca68bu;
    return v ^ v >> 16;
}

// The seeds are below 2^22.
uint noiseBits(ivec2 p, uvec2 seeds) { return scramble(scramble(uint(p.x + 65536 * p.y) ^ seeds.x << 10) + seeds.y); }

// Evenly spread over -0.5..0.5.
float whiteNoise(ivec2 p, uvec2 seeds) { return uintBitsToFloat(0x3f800000u | noiseBits(p, seeds) >> 9) - 1.5; }

// Bilinear between the white noise of a grid of cells.
float cellNoise(vec2 pos, uvec2 seeds) {
    ivec2 cell = ROUNDED(floor(pos));
    vec4 corners[4];
    UNROLLED (int i = 0; i < 4; i++) corners[i] = vec4(whiteNoise(cell + ivec2(i & 1, i >> 1), seeds));
    return bilinearMix(corners, fract(pos)).x;
}
