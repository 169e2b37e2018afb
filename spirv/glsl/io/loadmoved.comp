// Loads through a move.
#version 450
#include "moving.glsl"
#define size newSize
#include "load.glsl"

// The linker makes this the load of the old picture.
vec4 inner(const ivec2 p) { return vec4(p, 0, 0); }

vec4 texel(ivec2 p) {
    ivec2 q = oldPlace(p);
    return UNCOVERS ? mix(fill, inner(clamp(q, ivec2(0), before - 1)), bvec4(isIn(q, before))) : inner(q);
}
