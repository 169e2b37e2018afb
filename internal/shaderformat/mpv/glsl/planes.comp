// One or two channels of a frame's samples, as they are stored, over their largest value.
#version 450
#include "vkfx.glsl"

layout(constant_id = 0) const int BITS = 8;
layout(constant_id = 1) const int PADDING = 0;
layout(binding = 2) readonly buffer Samples { uint words[]; };
layout(push_constant) uniform Parameters {
    ivec2 offsets; // of each channel
    ivec2 steps;   // across and down
};

float sampleNumber(int n) {
    int width = BITS > 8 ? 16 : 8, shift = BITS > 8 ? 1 : 2;
    return float(bitfieldExtract(words[n >> shift], (n * width & 31) + PADDING, width - PADDING)) / float((1 << BITS) - 1);
}

vec4 effect(ivec2 p) {
    ivec2 at = min(p, pictureSize() - 1) * steps;
    return vec4(sampleNumber(offsets.x + at.x + at.y), sampleNumber(offsets.y + at.x + at.y), 0, 1);
}
