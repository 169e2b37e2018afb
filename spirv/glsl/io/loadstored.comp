// Loads a storage image, which costs a software device less than a sampler does.
#version 450
#include "common.glsl"

layout(constant_id = 0) const bool BGRA = false;
layout(binding = 0, rgba16f) readonly uniform image2D image;
layout(push_constant) uniform Parameters {
    ivec2 size;
};

#include "load.glsl"

vec4 texel(ivec2 p) {
    vec4 c = imageLoad(image, p);
    return BGRA ? c.bgra : c;
}
