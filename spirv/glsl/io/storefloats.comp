// Stores pixels of four 32-bit floats to a buffer.
#version 450
#include "common.glsl"
#include "store.glsl"

layout(binding = 0) writeonly buffer Pixels { vec4 pixels[]; };

void write(ivec2 p, vec4 c) { pixels[p.y * knownSize.x + p.x] = c; }
