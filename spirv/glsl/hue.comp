// Rotates the hue.
#version 450
#include "operation.glsl"
#include "hsv.glsl"

layout(push_constant) uniform Parameters {
    float sixths;
};

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(withHue(c.rgb, hueOf(c.rgb) + sixths), c.a); }
