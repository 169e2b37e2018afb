// One axis of a box blur of any radius, as a running sum: two loads a pixel. Each
// invocation walks a strip of LINES neighbouring lines.
//
// A float sum would keep the rounding error of every bright texel that had passed
// through it. So the multiples of 4 are summed apart, where floats are exact.
#version 450
#include "kernel.glsl"
#include "axis.glsl"

layout(constant_id = 1) const int LINES = 1;
layout(push_constant) uniform Parameters {
    int strip, radius;
};

vec4 coarse[LINES], fine[LINES];

void accumulate(int i, vec4 entering, vec4 leaving) {
    vec4 a = floor(entering * 0.25), b = floor(leaving * 0.25);
    // The min changes no value. It keeps a compiler from regrouping the terms, which would round the
    // remainders away. So would precise, but MoltenVK makes a slow call of each operation under that.
    vec4 change = min(entering - 4.0 * a, 4.0) - min(leaving - 4.0 * b, 4.0);
    coarse[i] += a - b;
    fine[i] += change;
}

void main() {
    int line = ownLine() * LINES, reach = radius;
    int first = groupAlong() * strip, end = min(first + strip, lineLength());
    float share = 1.0 / float(2 * radius + 1);

    UNROLLED (int i = 0; i < LINES; i++) coarse[i] = fine[i] = vec4(0);
    LOOPED (int at = first - reach - 1; at < first + reach; at++)
        UNROLLED (int i = 0; i < LINES; i++) accumulate(i, pixel(onLine(at, line + i)), vec4(0));

    LOOPED (int at = first; at < end; at++) {
        UNROLLED (int i = 0; i < LINES; i++) {
            accumulate(i, pixel(onLine(at + reach, line + i)), pixel(onLine(at - reach - 1, line + i)));
            store(onLine(at, line + i), (4.0 * coarse[i] + fine[i]) * share);
        }
    }
}
