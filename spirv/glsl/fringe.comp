// Lateral chromatic aberration: red is magnified about the centre by 1 + arg(0), and
// blue by 1 - arg(0). Alpha is the largest of the three, so that it covers them all.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel.glsl"
#include "rows.glsl"

void shade(ivec2 p) {
    vec2 shift = (vec2(p) + 0.5 - 0.5 * vec2(targetSize())) * arg(0);
    vec4 red = bilinear(0, moved(Place(p, vec2(0)), -shift)), green = load(0, p), blue = bilinear(0, moved(Place(p, vec2(0)), shift));
    store(p, vec4(red.r, green.g, blue.b, max(max(red.a, green.a), blue.a)));
}
