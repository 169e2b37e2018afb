// Eye adaptation: moves the exposure towards what the histogram asks for. It runs as one workgroup.
#version 450
#include "histogram.glsl"
#include "exposure.glsl"
#include "common.glsl"

const int INVOCATIONS = 64, BINS_EACH = BINS / INVOCATIONS;

layout(local_size_x = INVOCATIONS) in;
layout(binding = 2) readonly buffer Histogram { uint counts[BINS], steps[BINS]; };
layout(binding = 3) readonly buffer Last { Exposure last; };
layout(binding = 4) writeonly buffer Next { Exposure next; };
layout(push_constant) uniform Parameters {
    vec2 percentiles, range, times; // low and high; min and max; rise and fall
    vec2 seconds;
    float key; // its logarithm
    bool first;
};

shared uint counted[INVOCATIONS];
shared vec2 sums[INVOCATIONS];

void main() {
    int own = int(gl_LocalInvocationIndex);
    uint count = 0u, before = 0u, total = 0u;
    UNROLLED (int i = 0; i < BINS_EACH; i++) count += counts[own * BINS_EACH + i];
    counted[own] = count;
    barrier();

    LOOPED (int i = 0; i < INVOCATIONS; i++) {
        before += i < own ? counted[i] : 0u;
        total += counted[i];
    }
    // However close the two percentiles are, a pixel lies between them.
    float minCount = max(1.0, 1e-6 * float(total));
    float from = min(percentiles.x * float(total), float(total) - minCount);
    float to = max(percentiles.y * float(total), from + minCount);
    vec2 sum = vec2(0);
    LOOPED (int bin = own * BINS_EACH; bin < (own + 1) * BINS_EACH; bin++) {
        float within = (float(steps[bin]) / max(float(counts[bin]), 1.0) + 0.5) / STEPS;
        sum += vec2(MIN_LOG2 + (float(bin) + within) / BINS_PER_STOP, 1)
            * max(min(float(before + counts[bin]), to) - max(float(before), from), 0.0);
        before += counts[bin];
    }
    sums[own] = sum;
    barrier();

    sum = vec2(0);
    LOOPED (int i = 0; i < INVOCATIONS; i++) sum += sums[i];
    float stops = first ? clamp(0.0, range.x, range.y) : last.stops;
    float targetStops = total > 0u ? clamp(key - sum.x / max(sum.y, 1e-9), range.x, range.y) : stops;
    precise float elapsed = max((seconds.x - last.seconds.x) + (seconds.y - last.seconds.y), 0.0);
    float time = targetStops > stops ? times.x : times.y;
    stops = first || time == 0.0 ? targetStops
        : targetStops + (stops - targetStops) * exp(-min(elapsed / max(time, 1e-9), 80.0));
    if (own == 0) next = Exposure(stops, exp2(stops), seconds);
}
