// A weighted sum of bilinear taps, into a target of any size: a resample, a step
// of a pyramid, or one Blit of an iterated blur.
//
// Target pixel p lies at (p * args(0).xy + args(0).zw) / args(1).xy in the source,
// all whole numbers. Tap i is args(2 + i): an offset in texels, and a weight. With
// no taps, the pixel is the texel that its place falls in.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const int TAPS = 1;

ivec4 affine = ivec4(args(0));
ivec2 denominator = ivec2(args(1).xy);

void shade(ivec2 p) {
    Place place = placeAt(p * affine.xy + affine.zw, denominator);
    vec4 sum = TAPS == 0 ? load(0, place.texel) : vec4(0);
    UNROLLED (int i = 0; i < TAPS; i++) {
        vec4 tap = args(2 + i);
        sum += tap.z * bilinear(0, TAPS == 1 ? place : moved(place, tap.xy));
    }
    store(p, sum);
}
