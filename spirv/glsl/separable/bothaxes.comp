// Both axes of a symmetric filter in one dispatch, for GPUs. Each invocation filters
// ROWS pixels down one column, so a group's loads are side by side. Shared memory then
// transposes the tile, and each invocation filters ROWS neighbours along one row. The
// RADIUS columns at either side of a group are only its apron.
#version 450
#define VKFX_SIGNED
#include "kernel.glsl"

layout(constant_id = 1) const int RADIUS = 1;
layout(constant_id = 2) const int COLUMNS = 128; // the group's size; a power of two
layout(constant_id = 3) const int ROWS = 8;
layout(constant_id = 4) const int WORDS = 2;
layout(push_constant) uniform Parameters {
    vec4 weights[RADIUS / 4 + 1];
};

const int PLANE = ROWS * COLUMNS;
const int SEGMENTS = (COLUMNS - 2 * RADIUS) / ROWS;
#include "shared.glsl"

// Each row is rotated by its number, which spreads the rows over the banks.
int cached(int column, int row) { return row * COLUMNS + ((column + row) & (COLUMNS - 1)); }

vec4 sums[ROWS];

void clear() { UNROLLED (int o = 0; o < ROWS; o++) sums[o] = vec4(0); }

// Adds the texel that is i - RADIUS past the first output.
void gather(int i, vec4 c) {
    UNROLLED (int o = 0; o < ROWS; o++) {
        int distance = abs(i - o - RADIUS);
        if (distance <= RADIUS) sums[o] += weights[distance >> 2][distance & 3] * c;
    }
}

void main() {
    ivec2 origin = ivec2(gl_WorkGroupID.xy) * ivec2(SEGMENTS * ROWS, ROWS);
    int own = int(gl_LocalInvocationID.x);

    clear();
    UNROLLED (int i = 0; i < ROWS + 2 * RADIUS; i++) gather(i, pixel(origin + ivec2(own, i) - RADIUS));
    UNROLLED (int o = 0; o < ROWS; o++) put(cached(own, o), sums[o]);
    barrier();

    int row = own % ROWS, first = own - row;
    if (first >= SEGMENTS * ROWS) return;
    clear();
    UNROLLED (int i = 0; i < ROWS + 2 * RADIUS; i++) gather(i, get(cached(first + i, row)));
    UNROLLED (int o = 0; o < ROWS; o++) store(origin + ivec2(first + o, row), sums[o]);
}
