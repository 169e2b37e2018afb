// Stores a plane's quads a texel at a time, to an image.
#version 450
#include "common.glsl"

layout(constant_id = 2) const int CHANNELS = 1;
layout(push_constant) uniform Parameters {
    ivec2 size;
};

#include "quads.glsl"

ivec2 sizeInQuads = ivec2((size.x * CHANNELS + 3) >> 2, size.y);

// The linker makes this the store of a texel, which skips what lies outside.
void inner(const ivec2 p, const vec4 c) {}

ivec2 extentInQuads() { return sizeInQuads; }

void storeQuad(const ivec2 at, const vec4 quad) {
    UNROLLED (int i = 0; i < 4 / CHANNELS; i++) inner(ivec2(at.x * (4 / CHANNELS) + i, at.y), texelOf(quad, i));
}

void main() {}
