// Shrinks by any ratio under a B-spline WIDTH new texels wide. A texel's weight is
// the spline's area over it, so that both a flat picture and the light of a single
// texel are kept, wherever that texel lies. With a WIDTH of 3, so is how far that
// light spreads. An axis whose length stays is left alone.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const int WIDTH = 2;

vec2 ratio = vec2(sizeOf(source)) / vec2(pictureSize());
ivec2 taps = ivec2(ceil(float(WIDTH) * ratio)) + 1;

// The area of the spline before x.
float before(float x) {
    float a = max(0.5 * float(WIDTH) - abs(x), 0.0), b = max(a - 1.0, 0.0);
    float tail = WIDTH == 2 ? 0.5 * a * a : (a * a * a - 3.0 * b * b * b) / 6.0;
    return x < 0.0 ? tail : 1.0 - tail;
}

float weight(int axis, float offset) {
    return ratio[axis] == 1.0 ? 1.0 : before((offset + 0.5) / ratio[axis]) - before((offset - 0.5) / ratio[axis]);
}

void shade(ivec2 p) {
    Place centre = placeOf(p, pictureSize(), sizeOf(source));
    bvec2 stays = equal(ratio, vec2(1));
    vec2 first = mix(floor(centre.fraction - 0.5 * float(WIDTH) * ratio + 0.5), vec2(0), stays);
    ivec2 origin = centre.texel + ROUNDED(first), count = ivec2(stays.x ? 1 : taps.x, stays.y ? 1 : taps.y);
    first -= centre.fraction;
    vec4 sum = vec4(0);
    LOOPED (int y = 0; y < count.y; y++) {
        float row = weight(1, first.y + float(y));
        LOOPED (int x = 0; x < count.x; x++) sum += row * weight(0, first.x + float(x)) * pixel(origin + ivec2(x, y));
    }
    store(p, sum);
}
