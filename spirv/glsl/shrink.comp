// Shrinks by any ratio under a tent filter. A texel's weight is the tent's area
// over it, so that both a flat picture and the light of a single texel are kept,
// wherever that texel lies. An axis whose length stays is left alone.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel.glsl"
#include "rows.glsl"

vec2 ratio = vec2(sizeOf(0)) / vec2(targetSize());
ivec2 taps = ivec2(ceil(2.0 * ratio)) + 1;

// The area of a unit tent before x.
float before(float x) {
    x = clamp(x, -1.0, 1.0);
    return 0.5 + x - 0.5 * x * abs(x);
}

float weight(int axis, float offset) {
    return ratio[axis] == 1.0 ? 1.0 : before((offset + 0.5) / ratio[axis]) - before((offset - 0.5) / ratio[axis]);
}

void shade(ivec2 p) {
    Place centre = placeOf(p, targetSize(), sizeOf(0));
    bvec2 stays = equal(ratio, vec2(1));
    vec2 first = mix(floor(centre.fraction - ratio + 0.5), vec2(0), stays);
    ivec2 origin = centre.texel + ROUNDED(first), count = ivec2(stays.x ? 1 : taps.x, stays.y ? 1 : taps.y);
    first -= centre.fraction;
    vec4 sum = vec4(0);
    LOOPED (int y = 0; y < count.y; y++) {
        float row = weight(1, first.y + float(y));
        LOOPED (int x = 0; x < count.x; x++) sum += row * weight(0, first.x + float(x)) * load(0, origin + ivec2(x, y));
    }
    store(p, sum);
}
