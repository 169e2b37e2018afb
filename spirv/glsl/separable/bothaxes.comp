// Both axes of a symmetric filter in one dispatch, for GPUs. Each invocation filters
// ROWS pixels down one column, so a group's loads are side by side. Shared memory then
// transposes the tile, and each invocation filters ROWS neighbours along one row. The
// RADIUS columns at either side of a group are only its apron.
//
// With BORDER, both sides of the picture must be at least 2 RADIUS long.
#version 450
#define VKFX_SIGNED
#include "kernel.glsl"
#include "weights.glsl"

layout(constant_id = 3) const int ROWS = 8;
layout(constant_id = 4) const int WORDS = 2;
layout(constant_id = 5) const int COLUMNS = 128; // the group's size; a power of two
layout(constant_id = 6) const bool OPAQUE = false; // alpha is not filtered

const int PLANE = ROWS * COLUMNS;
const int SEGMENTS = (COLUMNS - 2 * RADIUS) / ROWS;
#include "shared.glsl"

// Each row is rotated by its number, which spreads the rows over the banks.
int cached(int column, int row) { return row * COLUMNS + ((column + row) & (COLUMNS - 1)); }

void putSum(int column, int row, vec4 sum) { put(cached(column, row), OPAQUE ? vec4(sum.rgb, 1) : sum); }

vec4 sums[ROWS];

void clear() { UNROLLED (int o = 0; o < ROWS; o++) sums[o] = vec4(0); }

// Adds the texel that is i - RADIUS past the first output.
void gather(int i, vec4 c) {
    UNROLLED (int o = 0; o < ROWS; o++) {
        int distance = abs(i - o - RADIUS);
        if (distance <= RADIUS) sums[o] += weight(min(distance, RADIUS)) * c;
    }
}

// An output in the border, from the picture's column if the axis is 1, and else from the cache's row.
vec4 borderSum(int axis, ivec2 p, ivec2 origin) {
    int last = pictureSize()[axis] - 1, inset = min(p[axis], last - p[axis]);
    vec4 sum = vec4(0);
    LOOPED (int i = 0; i <= inset + RADIUS; i++) {
        int along = inset == p[axis] ? i : last - i;
        sum += borderWeight(inset, i) * (axis == 1 ? pixel(ivec2(p.x, along)) : get(cached(along - origin.x + RADIUS, p.y - origin.y)));
    }
    return sum;
}

bool nearAnEnd(int axis, int first) { return BORDER && min(first, pictureSize()[axis] - ROWS - first) < RADIUS; }

void main() {
    ivec2 origin = ivec2(gl_WorkGroupID.xy) * ivec2(SEGMENTS * ROWS, ROWS), size = pictureSize();
    int own = int(gl_LocalInvocationID.x);

    clear();
    UNROLLED (int i = 0; i < ROWS + 2 * RADIUS; i++) gather(i, pixel(origin + ivec2(own, i) - RADIUS));
    UNROLLED (int o = 0; o < ROWS; o++) putSum(own, o, sums[o]);
    if (nearAnEnd(1, origin.y)) LOOPED (int o = 0; o < min(ROWS, size.y - origin.y); o++) {
        if (inBorder(origin.y + o, size.y)) putSum(own, o, borderSum(1, origin + ivec2(own - RADIUS, o), origin));
    }
    barrier();

    int row = own % ROWS, first = own - row;
    if (first >= SEGMENTS * ROWS) return;
    clear();
    UNROLLED (int i = 0; i < ROWS + 2 * RADIUS; i++) gather(i, get(cached(first + i, row)));
    UNROLLED (int o = 0; o < ROWS; o++) {
        if (!inBorder(origin.x + first + o, size.x)) store(origin + ivec2(first + o, row), sums[o]);
    }
    if (nearAnEnd(0, origin.x + first)) LOOPED (int o = 0; o < ROWS; o++) {
        ivec2 p = origin + ivec2(first + o, row);
        if (inBorder(p.x, size.x) && p.x < size.x) store(p, borderSum(0, p, origin));
    }
}
