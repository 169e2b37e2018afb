// Darkens by the occlusion.
#version 450
#include "operand.glsl"

layout(push_constant) uniform Parameters {
    vec3 white;
    float only, intensity;
};

vec4 mapPixel(vec4 c, ivec2 p) {
    float occlusion = otherAt(p).r;
    return vec4((c.rgb * (1.0 - only) + white * only)
        * (occlusion > 0.0 ? pow(max(1.0 - occlusion, 1e-9), intensity) : 1.0), c.a);
}
