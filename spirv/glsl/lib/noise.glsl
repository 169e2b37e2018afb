// Noise in integer arithmetic, so that every device makes the same. The CPU draws two random
// words for each frame, the seeds, so a pixel needs only two rounds of xorshift and multiply.

// Numbers the points of a grid, from a start that the first seed picks.
const uint NOISE_ROW = 65536u;
uint noiseIndex(ivec2 p, uvec2 seeds) { return uint(p.x) + NOISE_ROW * uint(p.y) + seeds.x; }

// The second seed enters between the rounds, so that no frame is a shifted copy of another.
// The high bits of the result are the best mixed.
uint noiseHash(uint index, uvec2 seeds) {
    uint v = (index ^ index >> 16) * 0x7feb352du;
    return (v ^ v >> 15 ^ seeds.y) * 0x846ca68bu;
}

// Random bits, of which the low ones are as good as the high ones.
uint noiseBits(ivec2 p, uvec2 seeds) {
    uint v = noiseHash(noiseIndex(p, seeds), seeds);
    return v ^ v >> 16;
}

// Scales a hash, read as a signed number, to -0.5..0.5.
const float NOISE_SCALE = 1.0 / 4294967296.0;

// Evenly spread over -0.5..0.5.
float whiteNoise(ivec2 p, uvec2 seeds) { return NOISE_SCALE * float(int(noiseHash(noiseIndex(p, seeds), seeds))); }

// Bilinear between the white noise of a grid of cells.
float cellNoise(vec2 pos, uvec2 seeds) {
    uint first = noiseIndex(ROUNDED(floor(pos)), seeds);
    vec4 corners;
    UNROLLED (uint i = 0u; i < 4u; i++) corners[i] = float(int(noiseHash(first + (i & 1u) + NOISE_ROW * (i >> 1), seeds)));
    vec2 t = fract(pos), rows = mix(corners.xz, corners.yw, t.x);
    return NOISE_SCALE * mix(rows.x, rows.y, t.y);
}
