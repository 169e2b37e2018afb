// Stores to an image.
#version 450
#include "common.glsl"
#include "store.glsl"

layout(constant_id = 1) const bool HALVES = false;
layout(binding = 0, rgba16f) writeonly uniform image2D image;

void write(ivec2 p, vec4 c) { imageStore(image, p, HALVES ? nearestHalf(c) : c); }
