// Counts the source's pixels by luminance: a tile's in shared memory, and then all in the buffer.
#version 450
#include "kernel.glsl"
#include "histogram.glsl"

layout(constant_id = 0) const bool COVERAGE = false; // whether alpha is coverage
layout(binding = 2) buffer Histogram { uint counts[BINS], steps[BINS]; };

const ivec2 TILE = ivec2(128, 64);
const int COUNT_SHIFT = 17; // a shared bin has its count above this bit, and its sum of steps below

shared uint bins[BINS];

void main() {
    ivec2 group = ivec2(gl_WorkGroupSize.xy), size = sizeOf(source);
    ivec2 first = ivec2(gl_WorkGroupID.xy) * TILE, end = min(first + TILE, size);
    int own = int(gl_LocalInvocationIndex), all = group.x * group.y;
    LOOPED (int i = own; i < BINS; i += all) bins[i] = 0u;
    barrier();

    // Neighbours often share a bin, and then one atomic add serves them all.
    int last = 0;
    uint run = 0u;
    LOOPED (int x = first.x + int(gl_LocalInvocationID.x); x < end.x; x += group.x)
    LOOPED (int y = first.y + int(gl_LocalInvocationID.y); y < end.y; y += group.y) {
        vec4 c = pixel(ivec2(x, y));
        float light = luma(c.rgb);
        int at = clamp(ROUNDED(floor((log2(max(light, 1e-9)) - MIN_LOG2) * (BINS_PER_STOP * STEPS))), 0, BINS * STEPS - 1);
        bool counted = light >= exp2(MIN_LOG2) && (!COVERAGE || c.a > 0.0);
        if (at >> 4 != last) {
            atomicAdd(bins[last], run);
            run = 0u;
        }
        last = at >> 4;
        run += counted ? uint(1 << COUNT_SHIFT | at & STEPS - 1) : 0u;
    }
    atomicAdd(bins[last], run);
    barrier();

    LOOPED (int i = own; i < BINS; i += all) if (bins[i] != 0u) {
        atomicAdd(counts[i], bins[i] >> COUNT_SHIFT);
        atomicAdd(steps[i], bins[i] & (1 << COUNT_SHIFT) - 1);
    }
}
