// One axis of a Catmull-Rom resize, widened when reducing.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const int AXIS = 0;
layout(push_constant) uniform Parameters {
    float gain; // lets the first axis leave room for its overshoot
};

float catmullRom(float x) {
    x = abs(x);
    return x < 1.0 ? (1.5 * x - 2.5) * x * x + 1.0 : x < 2.0 ? ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0 : 0.0;
}

void shade(ivec2 p) {
    Place place = placeOf(p, pictureSize(), sizeOf(source));
    float width = max(float(sizeOf(source)[AXIS]) / float(pictureSize()[AXIS]), 1.0), inverse = 1.0 / width;
    int reach = int(ceil(2.0 * width));

    // Two taps a turn keep the widest reduction under the 65,535 turns at which
    // Mesa 22 ends a loop.
    vec4 sum = vec4(0);
    float total = 0.0;
    int i = 0;
    REPEATED {
        UNROLLED (int side = 0; side < 2; side++) {
            int offset = side == 0 ? -i : i + 1;
            ivec2 q = p;
            q[AXIS] = place.texel[AXIS] + offset;
            float w = catmullRom((float(offset) - place.fraction[AXIS]) * inverse);
            sum += w * pixel(q);
            total += w;
        }
    } while (++i < reach);
    store(p, sum * (gain / total));
}
