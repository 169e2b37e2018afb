// From the sRGB curve to linear light.
#version 450
#include "operation.glsl"
#include "powers.glsl"

vec4 mapPixel(vec4 c, ivec2 p) {
    vec3 light = mix(decodingPower((c.rgb + 0.055) * (1.0 / 1.055)), c.rgb * (1.0 / 12.92), lessThanEqual(c.rgb, vec3(0.04045)));
    return vec4(min(light, LARGEST), c.a);
}
