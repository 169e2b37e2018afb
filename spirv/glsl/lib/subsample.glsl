// For an operation on a plane that reads something of the picture's own size. It defines atPixel(), and
// subsampled() reduces that to the plane's samples with the weights that pack.comp has for chroma.

layout(constant_id = 10) const int HALVED_X = 0;
layout(constant_id = 11) const int HALVED_Y = 0;
layout(constant_id = 12) const int COSITED_X = 0;
layout(constant_id = 13) const int COSITED_Y = 0;
layout(constant_id = 14) const int BY_FIELDS = 0;

vec4 atPixel(ivec2 p);

// The first pixel that sample p lies on. The others are within 2 of it.
ivec2 pixelOf(ivec2 p) { return (p << ivec2(HALVED_X, HALVED_Y)) - ivec2(0, p.y & BY_FIELDS); }

// The weight of the pixel at offset -1, 0 or 1 from that.
float pixelShare(int halved, int cosited, int offset) { return halved == 0 ? 1.0 : cosited == 1 && offset != 0 ? 0.25 : 0.5; }

vec4 subsampled(ivec2 p, ivec2 picture) {
    const int COLUMNS = 1 + HALVED_X + COSITED_X, ROWS = 1 + HALVED_Y + COSITED_Y;
    ivec2 first = pixelOf(p);
    vec4 sum = vec4(0);
    UNROLLED (int i = 0; i < COLUMNS * ROWS; i++) {
        ivec2 offset = ivec2(i % COLUMNS - COSITED_X, i / COLUMNS - COSITED_Y), q = first + ivec2(offset.x, offset.y << BY_FIELDS);
        float down = BY_FIELDS == 0 ? pixelShare(HALVED_Y, COSITED_Y, offset.y) : offset.y == (p.y & 1) ? 0.75 : 0.25;
        // Past the picture's end, a field repeats its own last row.
        if (BY_FIELDS == 1 && q.y >= picture.y) q.y = first.y;
        sum += pixelShare(HALVED_X, COSITED_X, offset.x) * down * atPixel(clamp(q, ivec2(0), picture - 1));
    }
    return sum;
}
