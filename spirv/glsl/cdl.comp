// The ASC's colour decision list, with no clamp at 1.
#version 450
#include "operation.glsl"

layout(push_constant) uniform Parameters {
    vec3 slope, offset, power;
    float saturation;
};

vec4 mapPixel(vec4 c, ivec2 p) {
    vec3 v = slope * c.rgb + offset;
    // The logarithm is limited, so that the power stays finite.
    v = mix(exp2(min(log2(max(v, 1e-30)) * power, 100.0)), vec3(0), lessThanEqual(v, vec3(0)));
    return vec4(clamp(v * saturation + dot(v, vec3(0.2126, 0.7152, 0.0722)) * (1.0 - saturation), 0.0, LARGEST), c.a);
}
