// Loads an image through a sampler.
#version 450
#include "common.glsl"

layout(constant_id = 0) const bool BGRA = false;
layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Parameters {
    ivec2 size;
};

#include "load.glsl"

vec4 texel(ivec2 p) {
    vec4 c = texelFetch(image, p, 0);
    return BGRA ? c.bgra : c;
}
