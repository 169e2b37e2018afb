// Enlarges to twice the height and any width, as the mean of four bilinear taps half a
// texel from each place. That is three texels on each axis, and an invocation that walks
// down a column loads each row of them once for six outputs.
#version 450
#include "kernel.glsl"
#include "axis.glsl"

layout(push_constant) uniform Parameters {
    int strip; // in outputs; even
    float gain;
};

int x = ownLine();
Place place = moved(placeOf(ivec2(x, 0), pictureSize(), sizeOf(source)), vec2(0.5, 0));
vec3 weights = 0.5 * gain * vec3(1.0 - place.fraction.x, 1, place.fraction.x);

vec4 row(int y) {
    vec4 sum = vec4(0);
    UNROLLED (int i = 0; i < 3; i++) sum += weights[i] * pixel(ivec2(place.texel.x + i - 1, y));
    return sum;
}

void main() {
    int y = groupAlong() * strip, end = min(y + strip, lineLength());
    vec4 above = row((y >> 1) - 1), level = row(y >> 1);
    REPEATED {
        vec4 below = row((y >> 1) + 1);
        store(ivec2(x, y), 0.375 * above + 0.5 * level + 0.125 * below);
        store(ivec2(x, y + 1), 0.125 * above + 0.5 * level + 0.375 * below);
        above = level;
        level = below;
    } while ((y += 2) < end);
}
