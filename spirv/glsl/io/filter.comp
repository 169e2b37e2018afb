// Reads between an image's texels through the sampler's own filter.
#version 450

layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Parameters {
    ivec2 size;
};

vec2 texelSize = 1.0 / vec2(size);

vec4 bilinear(const ivec2 texel, const vec2 fraction) { return textureLod(image, (vec2(texel) + fraction + 0.5) * texelSize, 0); }
vec4 resample(const ivec2 p, const ivec2 grid) { return textureLod(image, (vec2(p) + 0.5) * (1.0 / vec2(grid)), 0); }

void main() {}
