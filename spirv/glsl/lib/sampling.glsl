// Reading an image between its texels.

// A position between texel centres. The whole part is kept apart so that a position
// on a centre gives its neighbour a weight of exactly 0, at any size.
struct TexelPos {
    ivec2 texel;
    vec2 fraction;
};

// The position numerator / denominator, without an integer division.
TexelPos texelPosAt(ivec2 numerator, ivec2 denominator) {
    vec2 inverse = 1.0 / vec2(denominator);
    ivec2 texel = ROUNDED(vec2(numerator) * inverse - 0.5);
    ivec2 rest = numerator - texel * denominator;
    ivec2 carry = ivec2(greaterThanEqual(rest, denominator)) - ivec2(lessThan(rest, ivec2(0)));
    return TexelPos(texel + carry, vec2(rest - carry * denominator) * inverse);
}

// Where the centre of pixel p of one grid falls on another over the same picture.
TexelPos texelPosOf(ivec2 p, ivec2 grid, ivec2 other) { return texelPosAt((2 * p + 1) * other - grid, 2 * grid); }

TexelPos offsetBy(TexelPos pos, vec2 texels) {
    vec2 to = pos.fraction + clamp(texels, -1e6, 1e6);
    return TexelPos(pos.texel + ROUNDED(floor(to)), fract(to));
}

// Set where the sample is then amplified, and with it the error of a sampler's 8-bit weights.
layout(constant_id = 103) const bool vkfxAmplified = false;

// Fused work acts on each texel before filtering, so the linker puts the sampler's
// filter behind these two seams only where there is none, and it is precise enough.
vec4 vkfx_bilinear(sampler2D image, const ivec2 texel, const vec2 fraction) {
    vec4 corners[4];
    UNROLLED (int i = 0; i < 4; i++) corners[i] = vkfx_fetch(image, texel + ivec2(i & 1, i >> 1));
    return bilinearMix(corners, fraction);
}

// An image, stretched over a grid, at that grid's pixel p.
vec4 vkfx_resample(sampler2D image, const ivec2 p, const ivec2 grid) {
    TexelPos pos = texelPosOf(p, grid, vkfx_size(image));
    return vkfx_bilinear(image, pos.texel, pos.fraction);
}

ivec2 sizeOf(sampler2D image) { return vkfx_size(image); }
vec4 bilinear(sampler2D image, TexelPos pos) { return vkfx_bilinear(image, pos.texel, pos.fraction); }
