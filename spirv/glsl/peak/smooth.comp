// Finds a frame's peak in its histogram, and averages it with those since the last cut. The weights fall to nothing
// over FRAMES frames, so a run that starts that much earlier gives exactly the same. It is one invocation.
#version 450
#include "common.glsl"
#include "pq.glsl"
#include "peak.glsl"

layout(local_size_x = 1) in;
layout(binding = 2) readonly buffer Histogram { uint counts[BINS]; };
layout(binding = 3) readonly buffer Last { Scene last; };
layout(binding = 4) writeonly buffer Next { Scene next; };
layout(push_constant) uniform Parameters {
    float most, display; // the peak lies between these
};

const float IGNORED = 1e-4; // the share of the pixels that may be brighter than the peak

// A cut is a great change of the mean, or a small one together with a great change of the peak.
bool isCut(float mean, float peak) {
    float change = abs(mean - last.mean);
    return change > 0.04 || change > 0.01 && abs(peak - last.recent[0]) > 0.1;
}

void main() {
    float total = 0.0, sum = 0.0;
    LOOPED (int bin = 0; bin < BINS; bin++) {
        total += float(counts[bin]);
        sum += float(counts[bin]) * (float(bin) + 0.5);
    }
    float mean = sum / (total * BINS), left = IGNORED * total;
    int top = BINS - 1;
    while (top > 0 && float(counts[top]) <= left) left -= float(counts[top--]);
    float peak = clamp((float(top + 1) - left / max(float(counts[top]), 1.0)) / BINS, display, most);

    int frames = isCut(mean, peak) ? 1 : min(last.frames + 1, FRAMES);
    vec2 weighted = vec2(0);
    LOOPED (int i = 0; i < frames; i++) {
        float own = i == 0 ? peak : last.recent[i - 1];
        next.recent[i] = own;
        weighted += float(FRAMES - i) * vec2(own, 1);
    }
    peak = clamp(weighted.x / weighted.y, display, most);
    next.peak = peak;
    next.knee = max(pqLight(max(2.0 * display - peak, 0.0)), 1e-12);
    next.mean = mean;
    next.frames = frames;
}
