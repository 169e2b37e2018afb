// A curve for each channel, and then one for all three. A curve is its first value plus
// each segment's rise, so that it needs no search and is flat outside its points.
#version 450
#include "operation.glsl"

layout(constant_id = 0) const int CHANNEL_SEGMENTS = 0;
layout(constant_id = 1) const int MASTER_SEGMENTS = 0;

// Each vector is red, green, blue and all. A segment rises by a cubic in t, from 0 to 1.
layout(push_constant) uniform Parameters {
    vec4 first;
    vec4 start[15], scale[15], linear[15], square[15], cube[15];
};

#define RISE(i, x, channels) t = clamp((x - start[i].channels) * scale[i].channels, 0.0, 1.0), \
    y += ((cube[i].channels * t + square[i].channels) * t + linear[i].channels) * t

vec4 mapPixel(vec4 c, ivec2 p) {
    vec3 x = c.rgb, t, y;
    if (CHANNEL_SEGMENTS > 0) {
        y = first.rgb + max(x - 1.0, 0.0);
        UNROLLED (int i = 0; i < CHANNEL_SEGMENTS; i++) RISE(i, x, rgb);
        x = y;
    }
    if (MASTER_SEGMENTS > 0) {
        y = first.aaa + max(x - 1.0, 0.0);
        UNROLLED (int i = 0; i < MASTER_SEGMENTS; i++) RISE(i, x, aaa);
        x = y;
    }
    return vec4(clamp(x, 0.0, LARGEST), c.a);
}
