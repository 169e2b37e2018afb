// Loads an image through a sampler.
#version 450
#include "common.glsl"

layout(constant_id = 0) const bool BGRA = false;
layout(constant_id = 2) const bool PLACED = false; // whether the picture is a rectangle of the image
layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Parameters {
    ivec2 size, corner;
};

#include "load.glsl"

ivec2 knownCorner = PLACED ? corner : ivec2(0);

vec4 texel(ivec2 p) {
    vec4 c = texelFetch(image, p + knownCorner, 0);
    return BGRA ? c.bgra : c;
}
