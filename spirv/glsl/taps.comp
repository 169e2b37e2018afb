// A weighted sum of bilinear taps, into a target of any size: a resample, a step
// of a pyramid, or one Blit of an iterated blur.
//
// Target pixel p lies at (p * mul + add) / div in the source. With no taps, it is
// the texel that this position falls in.
#version 450
#define VKFX_SIGNED
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const int TAPS = 1;
layout(push_constant) uniform Parameters {
    ivec2 mul, add, div;
    vec3 taps[5]; // an offset in texels, and a weight
};

ivec4 affine = ivec4(mul, add);
ivec2 denominator = div;

void shade(ivec2 p) {
    TexelPos pos = texelPosAt(p * affine.xy + affine.zw, denominator);
    vec4 sum = TAPS == 0 ? pixel(pos.texel) : vec4(0);
    UNROLLED (int i = 0; i < TAPS; i++) {
        vec3 tap = taps[i];
        sum += tap.z * bilinear(source, TAPS == 1 ? pos : offsetBy(pos, tap.xy));
    }
    store(p, sum);
}
