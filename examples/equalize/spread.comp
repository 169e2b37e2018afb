// Moves a pixel's luma towards the share of the picture that is no brighter.
#version 450
#define VKFX_MAP_PIXEL
#include "vkfx.glsl"
#include "levels.glsl"

layout(binding = 2) readonly buffer Counts { uint upTo[LEVELS]; };
layout(binding = 3) readonly buffer LastCounts { uint lastUpTo[LEVELS]; };
layout(push_constant) uniform Parameters {
    float amount;
    float lag; // the last frame's share
};

vec4 mapPixel(vec4 color, ivec2 p) {
    int level = levelOf(color.rgb);
    float rank = mix(float(upTo[level]) / float(upTo[LEVELS - 1]), float(lastUpTo[level]) / float(max(lastUpTo[LEVELS - 1], 1u)), lag);
    return vec4(color.rgb + amount * (rank - lumaOf(color.rgb)), color.a);
}
