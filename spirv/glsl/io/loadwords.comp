// Loads 8-bit pixels from a buffer, a word each.
#version 450
#include "common.glsl"

layout(constant_id = 0) const bool BGRA = false;
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(push_constant) uniform Parameters {
    ivec2 size;
};

#include "load.glsl"

vec4 texel(ivec2 p) {
    vec4 c = bytesOf(int(words[p.y * knownSize.x + p.x]));
    return BGRA ? c.bgra : c;
}
