// One axis of a symmetric filter, for software devices, where a load costs far
// more than arithmetic and shared memory saves none. Each invocation slides a
// window through registers along a strip of one line, loading every texel once.
// It moves BATCH texels at a time, since shifting the window is not free.
#version 450
#define VKFX_SIGNED
#include "kernel.glsl"
#include "axis.glsl"
#include "weights.glsl"
#include "border.glsl"

layout(constant_id = 3) const int BATCH = 4;

const int KEPT = 2 * RADIUS;

void main() {
    int line = ownLine();
    int first = groupAlong() * strip, end = min(first + strip, lineLength());

    float w[RADIUS + 1];
    UNROLLED (int i = 0; i <= RADIUS; i++) w[i] = weight(i);
    vec4 window[KEPT + BATCH];
    UNROLLED (int i = 0; i < KEPT; i++) window[i] = vec4(0);

    LOOPED (int at = first - (KEPT + BATCH - 1) / BATCH * BATCH; at < end; at += BATCH) {
        UNROLLED (int i = 0; i < BATCH; i++) window[KEPT + i] = pixel(onLine(at + i + RADIUS, line));
        // All the sums come before any store, since a store is a call that spills every register.
        vec4 sums[BATCH];
        UNROLLED (int c = 0; c < 4; c++) UNROLLED (int i = 0; i < BATCH; i++) {
            sums[i][c] = w[0] * window[i + RADIUS][c];
            UNROLLED (int d = 1; d <= RADIUS; d++)
                sums[i][c] += w[d] * (window[i + RADIUS - d][c] + window[i + RADIUS + d][c]);
        }
        UNROLLED (int i = 0; i < BATCH; i++) if (at >= first && !inBorder(at + i, lineLength())) store(onLine(at + i, line), sums[i]);
        UNROLLED (int i = 0; i < KEPT; i++) window[i] = window[i + BATCH];
    }
    LOOPED (int job = 0; job < BORDER_JOBS; job++) storeBorder(job, first, end, line);
}
