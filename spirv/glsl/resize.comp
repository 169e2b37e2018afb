// One axis of a resize, by any ratio.
#version 450
#define VKFX_SIGNED
#include "kernel.glsl"
#include "rows.glsl"
#include "mapping.glsl"

layout(constant_id = 1) const int AXIS = 0;
// Anti-ringing: clamps the result near a tent filter's, so that a bright light gets no dark ring.
layout(constant_id = 3) const bool TAMED = false;
layout(push_constant) uniform Parameters {
    ivec3 origin, step; // see linePosOf
    float width;        // of a lobe, in the source's texels
    float gain;         // gives the first axis headroom for its overshoot
};

void shade(ivec2 p) {
    LinePos pos = linePosOf(p[AXIS], origin, step);
    if (FIELDS) pos = inField(pos, p.y & 1);
    float inverse = 1.0 / width, reach = float(LOBES) * width, i = 0.0;

    // Two taps an iteration keep the widest reduction under the 65,535 iterations at which Mesa 22 ends a loop.
    vec4 sum = vec4(0), tent = vec4(0);
    float total = 0.0, tentTotal = 0.0;
    REPEATED {
        UNROLLED (int side = 0; side < 2; side++) {
            float offset = side == 0 ? -i : i + 1.0, x = (offset - pos.fraction) * inverse, w = weightAt(x);
            ivec2 q = p;
            q[AXIS] = pos.texel + ROUNDED(offset);
            if (FIELDS) q.y = rowOfField(q.y, p.y & 1, sizeOf(source).y);
            vec4 c = pixel(q);
            sum += w * c;
            total += w;
            tent += max(1.0 - abs(x), 0.0) * c;
            tentTotal += max(1.0 - abs(x), 0.0);
        }
    } while (++i < reach);
    sum *= gain / total;
    tent *= gain / tentTotal;
    store(p, TAMED ? clamp(sum, tent - 0.1 * abs(tent), tent + 0.1 * abs(tent)) : sum);
}
