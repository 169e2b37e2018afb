// Deinterlaces a picture.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(binding = 2) uniform sampler2D other; // the last frame

vec4 previous(ivec2 p) { return pixel(other, p); }

#include "field.glsl"

void shade(ivec2 pair) { deinterlace(pair); }
