// One axis of a resize by Catmull-Rom or Lanczos, widened when reducing.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const int AXIS = 0;
layout(constant_id = 2) const int LOBES = 2; // 3 is Lanczos
// Anti-ringing: clamps the result near a tent filter's, so that a bright light gets no dark ring.
layout(constant_id = 3) const bool TAMED = false;
layout(constant_id = 4) const bool SHIFTED = false;
layout(push_constant) uniform Parameters {
    float gain; // gives the first axis headroom for its overshoot
    vec2 shift; // reads so many texels further on
};

float weightAt(float x) {
    if (LOBES == 2) return x < 1.0 ? (1.5 * x - 2.5) * x * x + 1.0 : x < 2.0 ? ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0 : 0.0;
    // sinc(x) sinc(x / 3) within 0.00003, as its zeroes times what is left.
    float s = min(x * x, 9.0), outer = 1.0 - s * (1.0 / 9.0);
    return (1.0 - s) * (1.0 - 0.25 * s) * outer * outer *
        (((((-9.5366163e-06 * s + 0.00034346895) * s - 0.0057722633) * s + 0.058498562) * s - 0.35533282) * s + 1.0);
}

void shade(ivec2 p) {
    TexelPos pos = texelPosOf(p, pictureSize(), sizeOf(source));
    if (SHIFTED) pos = offsetBy(pos, shift);
    float width = max(float(sizeOf(source)[AXIS]) / float(pictureSize()[AXIS]), 1.0), inverse = 1.0 / width;
    float reach = float(LOBES) * width, i = 0.0;

    // Two taps an iteration keep the widest reduction under the 65,535 iterations at which Mesa 22 ends a loop.
    vec4 sum = vec4(0), tent = vec4(0);
    float total = 0.0, tentTotal = 0.0;
    REPEATED {
        UNROLLED (int side = 0; side < 2; side++) {
            float offset = side == 0 ? -i : i + 1.0, x = abs(offset - pos.fraction[AXIS]) * inverse, w = weightAt(x);
            ivec2 q = p;
            q[AXIS] = pos.texel[AXIS] + ROUNDED(offset);
            vec4 c = pixel(q);
            sum += w * c;
            total += w;
            tent += max(1.0 - x, 0.0) * c;
            tentTotal += max(1.0 - x, 0.0);
        }
    } while (++i < reach);
    sum *= gain / total;
    store(p, TAMED ? clamp(sum, tent * (0.9 * gain / tentTotal), tent * (1.1 * gain / tentTotal)) : sum);
}
