// Mixes another plane into this one, by a rectangle or a mask. Where its share is 0, samples stay as they are.
#version 450
#include "operand.glsl"
#include "subsample.glsl"

layout(constant_id = 0) const bool MASKED = false;
layout(binding = 3) uniform sampler2D mask; // of the picture's size
layout(push_constant) uniform Parameters {
    vec2 topLeft, bottomRight;
    float base, gain; // the other's share is base outside, and base + gain inside
    vec2 steepness;   // 1 over the pixels in which it changes, on each axis
    ivec2 picture;
};

#include "rect.glsl"

vec4 atPixel(ivec2 p) { return vec4(MASKED ? clamp(pixel(mask, p).r, 0.0, 1.0) : insideRect(p)); }

vec4 mapPixel(vec4 c, ivec2 p) {
    vec2 pos = vec2(pixelOf(p)), reach = 3.0 + 1.0 / steepness;
    float share = base;
    if (MASKED || all(lessThan(max(topLeft - pos, pos - bottomRight), reach))) share += gain * subsampled(p, picture).r;
    return share > 0.0 ? c * (1.0 - share) + pixel(other, p) * share : c;
}
