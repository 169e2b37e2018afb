// One pass of screen-space subsurface scattering. The horizontal pass scatters the
// picture into a target of half the size; the vertical one scatters that, and blends
// it into the picture.
//
// Where the mask is empty the radius is 0 and the taps would sum to the centre, so
// they are skipped. The horizontal pass still writes that centre, which a masked
// pixel any distance above or below may read.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const bool VERTICAL = false;
layout(constant_id = 2) const bool MASKED = false;
// Whether these have the target's size.
layout(constant_id = 3) const bool DEPTH_SAME_SIZE = false;
layout(constant_id = 4) const bool MASK_SAME_SIZE = false;

layout(binding = 2) uniform sampler2D depths;
layout(binding = 3) uniform sampler2D masks;
layout(binding = 4) uniform sampler2D halfSize;
layout(push_constant) uniform Parameters {
    float unitRadius; // in pixels, at depth 1
    float correction;
    vec3 blend;
};

TexelPos texelPosIn(sampler2D image, ivec2 p) { return texelPosOf(p, pictureSize(), sizeOf(image)); }

float depthAt(TexelPos pos) {
    if (VERTICAL && DEPTH_SAME_SIZE)
        return pixel(depths, pos.texel).r * (1.0 - pos.fraction.y)
            + pixel(depths, pos.texel + ivec2(0, 1)).r * pos.fraction.y;
    return bilinear(depths, pos).r;
}

vec3 scatter(sampler2D colors, ivec2 p, vec3 centre, float mask) {
    TexelPos inColor = texelPosIn(colors, p), inDepth = texelPosIn(depths, p);
    float depth = DEPTH_SAME_SIZE ? pixel(depths, p).r : bilinear(depths, inDepth).r;
    vec2 radius = (VERTICAL ? vec2(0, 1) : vec2(1, 0)) * min(unitRadius * mask / depth, 1e9);
    vec2 colorRadius = radius * (vec2(sizeOf(colors)) / vec2(sizeOf(source)));
    vec2 depthRadius = radius * (vec2(sizeOf(depths)) / vec2(sizeOf(source)));

    vec3 sum = 0.382 * centre;
    LOOPED (int i = 0; i < 6; i++) {
        float offset = (i < 2 ? 0.3333 : i < 4 ? 0.6667 : 1.0) * ((i & 1) == 0 ? 1.0 : -1.0);
        float weight = i < 2 ? 0.242 : i < 4 ? 0.061 : 0.006;
        float kept = min(correction * abs(depth - depthAt(offsetBy(inDepth, offset * depthRadius))), 1.0);
        sum += weight * mix(bilinear(colors, offsetBy(inColor, offset * colorRadius)).rgb, centre, kept);
    }
    return sum;
}

void shade(ivec2 p) {
    float mask = !MASKED ? 1.0 : MASK_SAME_SIZE ? pixel(masks, p).r : bilinear(masks, texelPosIn(masks, p)).r;
    vec4 c = VERTICAL ? pixel(p) : bilinear(source, texelPosIn(source, p));
    if (mask > 0.0) {
        if (VERTICAL) c.rgb = mix(c.rgb, scatter(halfSize, p, bilinear(halfSize, texelPosIn(halfSize, p)).rgb, mask), blend);
        else c.rgb = scatter(source, p, c.rgb, mask);
    }
    store(p, c);
}
