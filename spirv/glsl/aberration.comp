// Lateral chromatic aberration: red is magnified about the centre by 1 + amount, and
// blue by 1 - amount. Alpha is the largest of the three, so that it covers them all.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(push_constant) uniform Parameters {
    float amount;
};

void shade(ivec2 p) {
    vec2 shift = (vec2(p) + 0.5 - 0.5 * vec2(pictureSize())) * amount;
    vec4 red = bilinear(source, offsetBy(TexelPos(p, vec2(0)), -shift));
    vec4 green = pixel(p), blue = bilinear(source, offsetBy(TexelPos(p, vec2(0)), shift));
    store(p, vec4(red.r, green.g, blue.b, max(max(red.a, green.a), blue.a)));
}
