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

shared float counted[INVOCATIONS];
shared vec2 sums[INVOCATIONS];

// A bin's mean of log2 luminance, and its weight. Pixels fade out of the meter over its lowest four stops.
vec2 binAt(int bin) {
    float within = (float(steps[bin]) / max(float(counts[bin]), 1.0) + 0.5) / STEPS;
    float level = MIN_LOG2 + (float(bin) + within) / BINS_PER_STOP;
    return vec2(level, float(counts[bin]) * smoothstep(MIN_LOG2, MIN_LOG2 + 4.0, level));
}

void main() {
    int own = int(gl_LocalInvocationIndex);
    float count = 0.0, before = 0.0, total = 0.0;
    LOOPED (int i = 0; i < BINS_EACH; i++) count += binAt(own * BINS_EACH + i).y;
    counted[own] = count;
    barrier();

    LOOPED (int i = 0; i < INVOCATIONS; i++) {
        before += i < own ? counted[i] : 0.0;
        total += counted[i];
    }
    // However close the two percentiles are, a pixel lies between them.
    float minCount = max(min(total, 1.0), 4e-6 * total);
    float from = min(percentiles.x * total, total - minCount), to = max(percentiles.y * total, from + minCount);
    vec2 sum = vec2(0);
    LOOPED (int i = 0; i < BINS_EACH; i++) {
        vec2 bin = binAt(own * BINS_EACH + i);
        sum += vec2(bin.x, 1) * max(min(before + bin.y, to) - max(before, from), 0.0);
        before += bin.y;
    }
    sums[own] = sum;
    barrier();

    sum = vec2(0);
    LOOPED (int i = 0; i < INVOCATIONS; i++) sum += sums[i];
    bool metered = total > 0.0;
    float stops = first ? clamp(0.0, range.x, range.y) : last.stops;
    float targetStops = metered ? clamp(key - sum.x / max(sum.y, 1e-20), range.x, range.y) : stops;
    precise float elapsed = max((seconds.x - last.seconds.x) + (seconds.y - last.seconds.y), 0.0);
    float time = !metered ? max(times.x, times.y) : targetStops > stops ? times.x : times.y;
    float memory = first || time == 0.0 ? 0.0 : last.memory * exp(-min(elapsed / max(time, 1e-9), 80.0));
    stops = targetStops + (stops - targetStops) * memory;
    if (own == 0) next = Exposure(stops, exp2(stops), seconds, metered ? 1.0 : memory);
}
