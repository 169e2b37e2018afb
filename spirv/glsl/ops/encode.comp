// From linear light to the sRGB curve.
#version 450
#include "operation.glsl"

vec4 mapPixel(vec4 c, ivec2 p) {
    return vec4(mix(1.055 * pow(max(c.rgb, 0.003), vec3(1.0 / 2.4)) - 0.055, c.rgb * 12.92, lessThanEqual(c.rgb, vec3(0.0031308))), c.a);
}
