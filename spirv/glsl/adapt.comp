// Moves the exposure towards what the histogram asks for. It is one group.
#version 450
#include "histogram.glsl"
#include "exposure.glsl"
#include "common.glsl"

const int SHARES = 64, OWN = BINS / SHARES;

layout(local_size_x = SHARES) in;
layout(binding = 2) readonly buffer Histogram { uint counts[BINS], steps[BINS]; };
layout(binding = 3) readonly buffer Last { Exposure last; };
layout(binding = 4) writeonly buffer Next { Exposure next; };
layout(push_constant) uniform Parameters {
    vec2 shares, range, times; // low and high; min and max; rise and fall
    vec2 seconds;
    float key; // its logarithm
    bool first;
};

shared uint counted[SHARES];
shared vec2 sums[SHARES];

void main() {
    int own = int(gl_LocalInvocationIndex);
    uint count = 0u, before = 0u, total = 0u;
    UNROLLED (int i = 0; i < OWN; i++) count += counts[own * OWN + i];
    counted[own] = count;
    barrier();

    LOOPED (int i = 0; i < SHARES; i++) {
        before += i < own ? counted[i] : 0u;
        total += counted[i];
    }
    // However near the two shares are, a pixel lies between them.
    float least = max(1.0, 1e-6 * float(total));
    float from = min(shares.x * float(total), float(total) - least), to = max(shares.y * float(total), from + least);
    vec2 sum = vec2(0);
    LOOPED (int bin = own * OWN; bin < (own + 1) * OWN; bin++) {
        float within = (float(steps[bin]) / max(float(counts[bin]), 1.0) + 0.5) / STEPS;
        sum += vec2(DARKEST + (float(bin) + within) / BINS_A_STOP, 1) * max(min(float(before + counts[bin]), to) - max(float(before), from), 0.0);
        before += counts[bin];
    }
    sums[own] = sum;
    barrier();

    sum = vec2(0);
    LOOPED (int i = 0; i < SHARES; i++) sum += sums[i];
    float stops = first ? clamp(0.0, range.x, range.y) : last.stops;
    float goal = total > 0u ? clamp(key - sum.x / max(sum.y, 1e-9), range.x, range.y) : stops;
    precise float passed = max((seconds.x - last.seconds.x) + (seconds.y - last.seconds.y), 0.0);
    float time = goal > stops ? times.x : times.y;
    stops = first || time == 0.0 ? goal : goal + (stops - goal) * exp(-min(passed / max(time, 1e-9), 80.0));
    if (own == 0) next = Exposure(stops, exp2(stops), seconds);
}
