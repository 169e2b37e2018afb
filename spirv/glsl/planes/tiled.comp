// Both axes of a plane's blur in one dispatch, for GPUs. Each invocation filters ROWS quads down one column
// into shared memory, and then filters the same quads across. So a group's loads and its stores are side
// by side. The APRON columns at either side of a group are only read.
#version 450
#include "kernel.glsl"
#include "across.glsl"

layout(constant_id = 4) const int COLUMNS = 128; // the group's size
layout(constant_id = 5) const int ROWS = 8;

shared vec4 cache[ROWS * COLUMNS];

void main() {
    int own = int(gl_LocalInvocationID.x);
    ivec2 origin = ivec2(gl_WorkGroupID.xy) * ivec2(COLUMNS - 2 * APRON, ROWS) + ivec2(own - APRON, 0);
    copyWeights();

    vec4 sums[ROWS];
    UNROLLED (int o = 0; o < ROWS; o++) sums[o] = vec4(0);
    UNROLLED (int i = 0; i < ROWS + 2 * RADIUS_Y; i++) {
        vec4 quad = pixel(origin + ivec2(0, i - RADIUS_Y));
        UNROLLED (int o = 0; o < ROWS; o++) {
            int distance = abs(i - o - RADIUS_Y);
            if (distance <= RADIUS_Y) sums[o] += downWeights[min(distance, RADIUS_Y)] * quad;
        }
    }
    UNROLLED (int o = 0; o < ROWS; o++) cache[o * COLUMNS + own] = sums[o];
    barrier();

    if (own < APRON || own >= COLUMNS - APRON) return;
    int row = 0;
    REPEATED {
        vec4 quads[2 * APRON + 1], sum;
        UNROLLED (int q = 0; q <= 2 * APRON; q++) quads[q] = cache[row * COLUMNS + own + q - APRON];
        FILTER_ACROSS(sum, quads, APRON)
        store(origin + ivec2(0, row), sum);
    } while (++row < ROWS);
}
