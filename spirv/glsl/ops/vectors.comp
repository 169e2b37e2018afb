// Multiplies motion vectors by a matrix. A component that is not finite becomes 0.
#version 450
#include "operation.glsl"

layout(push_constant) uniform Parameters {
    mat2 matrix;
};

vec4 mapPixel(vec4 c, ivec2 p) {
    vec2 finite = mix(c.xy, vec2(0), equal(floatBitsToUint(c.xy) & INFINITY_BITS, uvec2(INFINITY_BITS)));
    return vec4(clamp(matrix * clamp(finite, -1e9, 1e9), -LARGEST_HALF, LARGEST_HALF), c.zw);
}
