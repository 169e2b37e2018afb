// The formula behind Blender's AgX.
#version 450
#include "operation.glsl"
#include "hsv.glsl"

vec3 blender(vec3 rgb) {
    const mat3 IN = mat3(0.54482, 0.14042, 0.08881, 0.37379, 0.75414, 0.17887, 0.08140, 0.10544, 0.73232);
    const mat3 OUT = mat3(1.96489, -0.29931, -0.16435, -0.85599, 1.32640, -0.23818, -0.10890, -0.02709, 1.40254);
    vec3 c = max(IN * rgb, 1e-10), u = log2(c / 0.18) * (2.4 / 16.5);
    vec3 way = abs(u) * mix(vec3(1.0 / 0.71520), vec3(1.0 / 0.56568), lessThan(u, vec3(0)));
    vec3 y = pow(max(0.48944 + u * pow(1.0 + way * sqrt(way), vec3(-2.0 / 3.0)), 1e-10), vec3(2.4));
    float hue = hueOf(y), turn = mod(hueOf(c) - hue + 3.0, 6.0) - 3.0;
    return clamp(OUT * withHue(y, hue + 0.6 * turn), 0.0, 1.0);
}

layout(push_constant) uniform Parameters {
    float gain;
};

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(blender(gain * c.rgb), c.a); }
