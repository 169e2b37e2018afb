// Stores to an image.
#version 450
#include "common.glsl"

layout(constant_id = 1) const bool HALVES = false;
layout(constant_id = 2) const bool PLACED = false; // whether the picture is a rectangle of the image
layout(binding = 0, rgba16f) writeonly uniform image2D image;
layout(push_constant) uniform Parameters {
    ivec2 size, corner;
};

#define size size
#include "store.glsl"

ivec2 knownCorner = PLACED ? corner : ivec2(0);

void write(ivec2 p, vec4 c) { imageStore(image, p + knownCorner, HALVES ? nearestHalf(c) : c); }
