// Loads a plane's quads a texel at a time, from an image or through moves.
#version 450
#include "common.glsl"

layout(constant_id = 2) const int CHANNELS = 1;
layout(push_constant) uniform Parameters {
    ivec2 size;
};

#include "quads.glsl"

ivec2 sizeInQuads = ivec2((size.x * CHANNELS + 3) >> 2, size.y);

// The linker makes this the load of a texel, which repeats the edge.
vec4 inner(const ivec2 p) { return vec4(p, 0, 0); }

ivec2 extentInQuads() { return sizeInQuads; }

vec4 fetchQuad(const ivec2 at) {
    vec4 quad = vec4(0);
    UNROLLED (int i = 0; i < 4 / CHANNELS; i++) setTexel(quad, i, inner(ivec2(at.x * (4 / CHANNELS) + i, at.y)));
    return quad;
}

void main() {}
