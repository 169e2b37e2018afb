// Reads between an image's texels through the sampler's own filter.
#version 450

layout(constant_id = 0) const bool BGRA = false;
// Whether positions are first rounded to the 8 bits that a GPU's weights have, so that
// neither its way of rounding nor a finer sampler changes the result.
layout(constant_id = 1) const bool ROUNDS = true;
layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Parameters {
    ivec2 size;
};

vec2 extent = vec2(size), texelSize = 1.0 / extent;

vec2 rounded(vec2 texels) { return ROUNDS ? roundEven(texels * 256.0) * (1.0 / 256.0) : texels; }

vec4 sampled(vec2 texels) {
    vec4 c = textureLod(image, texels * texelSize, 0);
    return BGRA ? c.bgra : c;
}

vec4 bilinear(const ivec2 texel, const vec2 fraction) { return sampled(vec2(texel) + 0.5 + rounded(fraction)); }
vec4 resample(const ivec2 p, const ivec2 grid) { return sampled(rounded((vec2(p) + 0.5) * (extent / vec2(grid)))); }

void main() {}
