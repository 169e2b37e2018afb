// Counts a quarter of the source's pixels by their brightest channel: a tile's in shared memory, and then all in the buffer.
#version 450
#include "kernel.glsl"
#include "pq.glsl"
#include "peak.glsl"

layout(binding = 2) buffer Histogram { uint counts[BINS]; };
layout(push_constant) uniform Parameters {
    float unit; // linear 1, as a share of 10,000 nits
};

const ivec2 TILE = ivec2(128, 64);

shared uint bins[BINS];

void main() {
    ivec2 group = ivec2(gl_WorkGroupSize.xy), first = ivec2(gl_WorkGroupID.xy) * TILE, end = min(first + TILE, sizeOf(source));
    int own = int(gl_LocalInvocationIndex), all = group.x * group.y;
    LOOPED (int i = own; i < BINS; i += all) bins[i] = 0u;
    barrier();

    // Neighbours often share a bin, and then one atomic add serves them all.
    int last = 0;
    uint run = 0u;
    LOOPED (int x = first.x + 2 * int(gl_LocalInvocationID.x); x < end.x; x += 2 * group.x)
    LOOPED (int y = first.y + 2 * int(gl_LocalInvocationID.y); y < end.y; y += 2 * group.y) {
        int bin = min(int(pqSignal(brightest(pixel(ivec2(x, y)).rgb) * unit) * BINS), BINS - 1);
        if (bin != last) {
            atomicAdd(bins[last], run);
            run = 0u;
        }
        last = bin;
        run++;
    }
    atomicAdd(bins[last], run);
    barrier();

    LOOPED (int i = own; i < BINS; i += all) if (bins[i] != 0u) atomicAdd(counts[i], bins[i]);
}
