// Lays a premultiplied picture over a plane. Samples that it does not cover stay as they are.
#version 450
#include "operand.glsl"
#include "subsample.glsl"

layout(push_constant) uniform Parameters {
    vec4 fromRGB[2]; // for each of the plane's channels
    ivec2 picture, corner;
    float opacity;
    float overIsOpaque; // 1 where alpha is not coverage
};

vec4 atPixel(ivec2 p) {
    vec4 over = clamp(pixel(other, p - corner), 0.0, 1.0);
    return vec4(over.rgb, max(over.a, overIsOpaque)) * float(all(lessThan(uvec2(p - corner), uvec2(sizeOf(other)))));
}

vec4 mapPixel(vec4 c, ivec2 p) {
    if (any(greaterThanEqual(uvec2(pixelOf(p) - corner + 2), uvec2(sizeOf(other) + 4)))) return c;
    vec4 over = opacity * subsampled(p, picture);
    return vec4(c.rg * (1.0 - over.a) + vec2(dot(fromRGB[0], over), dot(fromRGB[1], over)), c.ba);
}
