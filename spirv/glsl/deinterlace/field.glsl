// Keeps a frame's first field, and fills in the rows of the other. That field was taken half a frame before in the last
// frame and half a frame after in this one, so the mean of the two is right where nothing moves. Where something does,
// a cubic of the kept rows takes over, as far as the change over time allows.
// An invocation makes one row of each field. First define previous().

layout(push_constant) uniform Parameters {
    int keptField;    // 0 for the even rows
    bool hasPrevious;
};

// The nearest row of the same field that the picture has.
int rowIn(int y, int height) {
    int field = y & 1;
    return min(2 * max(min(y >> 1, (height - 1 - field) >> 1), 0) + field, height - 1);
}

// now and before are the rows from 3 above a missing one to 3 below it, in this frame and in the last.
vec4 missing(vec4 now[7], vec4 before[7]) {
    vec4 above = now[2], below = now[4];
    vec4 spatial = (9.0 * (above + below) - now[0] - now[6]) * (1.0 / 16.0);
    if (!hasPrevious) return spatial;

    vec4 mean = 0.5 * (before[3] + now[3]), meanAbove = 0.5 * (before[1] + now[1]), meanBelow = 0.5 * (before[5] + now[5]);
    vec4 change = 0.5 * max(abs(before[3] - now[3]), abs(before[2] - above) + abs(before[4] - below));
    // Combing is a row that stands out from both its neighbours, as the next row of its own field does too.
    vec4 brighter = min(min(mean - above, mean - below), max(meanAbove - above, meanBelow - below));
    vec4 darker = min(min(above - mean, below - mean), max(above - meanAbove, below - meanBelow));
    // Fine stripes look the same, but do not change.
    vec4 room = max(change, min(max(brighter, darker), 8.0 * change));
    // The other field has the vertical detail that the kept one lacks.
    vec4 detail = (2.0 * mean - meanAbove - meanBelow) * (1.0 / 8.0);
    return clamp(spatial + detail, mean - room, mean + room);
}

// Returns the rows around the missing one of a pair, as this frame has them.
vec4[7] deinterlace(ivec2 pair) {
    int height = sizeOf(source).y, y = 2 * pair.y + 1 - keptField;
    vec4 now[7], before[7];
    UNROLLED (int i = 0; i < 7; i++) {
        ivec2 at = ivec2(pair.x, rowIn(y + i - 3, height));
        now[i] = pixel(at);
        before[i] = i == 0 || i == 6 ? vec4(0) : previous(at);
    }
    store(ivec2(pair.x, y), missing(now, before));
    store(ivec2(pair.x, y ^ 1), keptField == 0 ? now[2] : now[4]);
    return now;
}
