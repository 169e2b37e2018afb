// Keeps every number that the output's floats can hold, whatever its sign. NaN and
// negative infinity become 0, and positive infinity the top of an effect's range.
#version 450
#include "operation.glsl"

layout(constant_id = 0) const bool HALVES = false;

vec4 mapPixel(vec4 c, ivec2 p) {
    uvec4 bits = floatBitsToUint(c), magnitude = bits & ~SIGN_BIT;
    uvec4 kept = HALVES ? bits & SIGN_BIT | min(magnitude, floatBitsToUint(LARGEST_HALF)) : bits;
    uvec4 replaced = floatBitsToUint(min(inRange(c), vec4(vec3(HALVES ? LARGEST_HALF : LARGEST), 1)));
    return uintBitsToFloat(mix(kept, replaced, greaterThanEqual(magnitude, uvec4(INFINITY_BITS))));
}
