// Stores 8-bit pixels to a buffer, a word each.
#version 450
#include "common.glsl"
#include "store.glsl"

layout(binding = 0) writeonly buffer Words { uint words[]; };

void write(ivec2 p, vec4 c) {
    ivec4 bytes = ROUNDED(clamp(c, 0.0, 1.0) * 255.0);
    words[p.y * knownSize.x + p.x] = uint(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
}
