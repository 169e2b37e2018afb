// Copies a packed frame word for word, so that a YUV copy is exact. The target's
// size is given in words, as rows of any length; sizes[6].z is their total.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "numbers.glsl"
#include "rows.glsl"

layout(binding = 8) readonly buffer PackedSource { uint sourceWords[]; };
layout(binding = 12) writeonly buffer PackedTarget { uint targetWords[]; };

void shade(ivec2 p) {
    int at = p.y * targetSize().x + p.x;
    if (at < sizes[6].z) targetWords[at] = sourceWords[at];
}
