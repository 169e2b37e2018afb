// Fades to a colour on the way from the centre to a corner.
#version 450
#include "operation.glsl"

layout(push_constant) uniform Parameters {
    vec2 centre, scale; // in pixels, and from pixels to a distance at which the fade is 1 long
    float start;        // of the fade, as such a distance
    float amount;
    vec3 tint;
};

vec4 mapPixel(vec4 c, ivec2 p) {
    float way = length((vec2(p) - centre) * scale) - start;
    return vec4(mix(c.rgb, tint, amount * smoothstep(0.0, 1.0, way)), c.a);
}
