// Turns what a depth image stores into a distance. One that is not finite and
// positive is the background.
#version 450
#include "operation.glsl"

layout(push_constant) uniform Parameters {
    vec2 numerator, denominator; // each a factor of the stored value, and a term
};

// What effects divide by a depth, or multiply it by, then stays finite.
const float NEAREST = 1e-20, FARTHEST = 1e30;

vec4 mapPixel(vec4 c, ivec2 p) {
    bool finite = (floatBitsToUint(c.r) & INFINITY_BITS) != INFINITY_BITS;
    vec2 ratio = vec2(numerator.x, denominator.x) * (finite ? c.r : 0.0) + vec2(numerator.y, denominator.y);
    uint bits = floatBitsToUint(ratio.x / (ratio.y != 0.0 ? ratio.y : 1.0));
    bool positive = finite && ratio.y != 0.0 && bits - 1u < INFINITY_BITS - 1u;
    return vec4(positive ? clamp(uintBitsToFloat(bits), NEAREST, FARTHEST) : LARGEST_HALF);
}
