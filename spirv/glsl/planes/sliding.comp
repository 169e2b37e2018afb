// Both axes of a plane's blur in one dispatch, for software devices. An invocation owns QUADS neighbouring quads
// and walks down a strip of them. It filters each row across, into a window that slides through registers.
// It moves BATCH rows at a time, since shifting the window is not free.
#version 450
#include "kernel.glsl"
#include "across.glsl"

layout(constant_id = 4) const int QUADS = 2;

const int BATCH = 2, KEPT = 2 * RADIUS_Y;

vec4 window[(KEPT + BATCH) * QUADS];

void loadRow(int row, ivec2 at) {
    vec4 quads[QUADS + 2 * APRON];
    UNROLLED (int q = 0; q < QUADS + 2 * APRON; q++) quads[q] = pixel(at + ivec2(q - APRON, 0));
    UNROLLED (int q = 0; q < QUADS; q++) FILTER_ACROSS(window[row * QUADS + q], quads, APRON + q)
}

// i counts the quads of a batch, row by row.
vec4 filterDown(int i) {
    int centre = i + RADIUS_Y * QUADS;
    vec4 sum = downWeights[0] * window[centre];
    UNROLLED (int d = 1; d <= RADIUS_Y; d++) sum += downWeights[d] * (window[centre - d * QUADS] + window[centre + d * QUADS]);
    return sum;
}

void main() {
    int column = int(gl_GlobalInvocationID.x) * QUADS;
    int first = int(gl_WorkGroupID.y) * strip, end = min(first + strip, pictureSize().y);
    copyWeights();
    UNROLLED (int i = 0; i < KEPT * QUADS; i++) window[i] = vec4(0);

    int y = first - (KEPT + BATCH - 1) / BATCH * BATCH;
    REPEATED {
        UNROLLED (int i = 0; i < BATCH; i++) loadRow(KEPT + i, ivec2(column, y + i + RADIUS_Y));
        if (y >= first) UNROLLED (int i = 0; i < BATCH * QUADS; i++) store(ivec2(column + i % QUADS, y + i / QUADS), filterDown(i));
        UNROLLED (int i = 0; i < KEPT * QUADS; i++) window[i] = window[i + BATCH * QUADS];
        y += BATCH;
    } while (y < end);
}
