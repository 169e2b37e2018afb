// One axis of a box blur of any radius, as a running sum: two loads a pixel. Each
// invocation walks a strip of LINES neighbouring lines.
//
// A float sum would keep the rounding error of every bright texel that had passed
// through it. So the multiples of 4 are summed apart, where floats are exact.
#version 450
#define VKFX_SIGNED
#include "kernel.glsl"
#include "axis.glsl"

layout(constant_id = 1) const int LINES = 1;
layout(push_constant) uniform Parameters {
    int strip, radius;
    float ends; // the weight of the two outermost texels, which is below 1 for halved chroma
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
    float excess = 1.0 - ends, share = 1.0 / (float(2 * radius + 1) - 2.0 * excess);

    UNROLLED (int i = 0; i < LINES; i++) coarse[i] = fine[i] = vec4(0);
    LOOPED (int at = first - reach; at < first + reach; at++)
        UNROLLED (int i = 0; i < LINES; i++) accumulate(i, pixel(onLine(at, line + i)), vec4(0));

    // The sum lacks the first texel of each box, which has left it already.
    LOOPED (int at = first; at < end; at++) {
        UNROLLED (int i = 0; i < LINES; i++) {
            vec4 entering = pixel(onLine(at + reach, line + i)), leaving = pixel(onLine(at - reach, line + i));
            accumulate(i, entering, leaving);
            store(onLine(at, line + i), (4.0 * coarse[i] + fine[i] + (ends * leaving - excess * entering)) * share);
        }
    }
}
