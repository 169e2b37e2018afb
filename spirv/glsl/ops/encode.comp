// From linear light to the sRGB curve.
#version 450
#include "operation.glsl"
#include "powers.glsl"

vec4 mapPixel(vec4 c, ivec2 p) {
    return vec4(mix(1.055 * encodingPower(max(c.rgb, 0.003)) - 0.055, c.rgb * 12.92, lessThanEqual(c.rgb, vec3(0.0031308))), c.a);
}
