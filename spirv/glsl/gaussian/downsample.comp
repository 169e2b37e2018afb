// Downsamples one axis by a whole factor f under a tent filter, which a wide Gaussian
// can follow without aliasing. Output j is centred on texel (j - 1) f, so the first
// and last lie wholly past the edge and clamping to them is exact. Each invocation
// walks a strip of one line, and shares every texel between two outputs.
#version 450
#define VKFX_SIGNED
#include "kernel.glsl"
#include "axis.glsl"

layout(push_constant) uniform Parameters {
    int strip; // in outputs
    int factor;
};

void main() {
    int line = ownLine(), f = factor;
    int first = groupAlong() * strip, end = min(first + strip, lineLength());
    float share = 1.0 / float(f);

    vec4 rising = vec4(0);
    LOOPED (int j = first - 1; j < end; j++) {
        vec4 sum = vec4(0), ramp = vec4(0);
        int i = 0;
        REPEATED {
            vec4 c = pixel(onLine((j - 1) * f + i, line));
            sum += c;
            ramp += float(i) * c;
        } while (++i < f);
        ramp *= share;
        if (j >= first) store(onLine(j, line), (rising + sum - ramp) * share);
        rising = ramp;
    }
}
