// Copies a rectangle of a packed frame byte for byte, so that a YUV crop is exact. The
// target's words are walked as rows of a picture.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(binding = 2) readonly buffer From { uint sourceWords[]; };
layout(binding = 3) writeonly buffer To { uint targetWords[]; };
layout(push_constant) uniform Parameters {
    int count, lastByte;
    ivec3 starts, strides;             // of the target's planes, in words
    ivec3 sourceStarts, sourceStrides; // of the rectangle in each plane, in bytes
};

void shade(ivec2 p) {
    int at = p.y * pictureSize().x + p.x;
    if (at >= count) return;
    ivec3 chosen = at >= starts.z ? ivec3(0, 0, 1) : at >= starts.y ? ivec3(0, 1, 0) : ivec3(1, 0, 0);
#define OF_PLANE(v) (v.x * chosen.x + v.y * chosen.y + v.z * chosen.z)
    int inPlane = at - OF_PLANE(starts), row = inPlane / OF_PLANE(strides);
    int first = OF_PLANE(sourceStarts) + row * OF_PLANE(sourceStrides) + 4 * (inPlane - row * OF_PLANE(strides));
    uint low = sourceWords[min(first, lastByte) >> 2], high = sourceWords[min(first + 3, lastByte) >> 2];
    int shift = 8 * (first & 3);
    targetWords[at] = shift == 0 ? low : low >> shift | high << 32 - shift;
}
