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
// Unrolled taps share arithmetic, but a software device would run them all where the mask is empty.
layout(constant_id = 5) const bool UNROLL = false;

layout(binding = 2) uniform sampler2D depths;
layout(binding = 3) uniform sampler2D masks;
layout(binding = 4) uniform sampler2D halfSize;
layout(push_constant) uniform Parameters {
    float unitRadius; // in pixels, at depth 1
    float correction;
    vec3 blend;
};

TexelPos texelPosIn(sampler2D image, ivec2 p) { return texelPosOf(p, pictureSize(), sizeOf(image)); }

const int AXIS = VERTICAL ? 1 : 0;

// The taps share their position across the axis, and so the arithmetic on it.
TexelPos alongAxis(TexelPos pos, float texels) {
    float to = pos.fraction[AXIS] + texels;
    pos.texel[AXIS] += ROUNDED(floor(to));
    pos.fraction[AXIS] = fract(to);
    return pos;
}

// A radius in an image's own texels. The limit is past any edge, and within the range of ROUNDED.
float radiusIn(sampler2D image, float radius) {
    return min(radius * (float(sizeOf(image)[AXIS]) / float(sizeOf(source)[AXIS])), 1e6);
}

float depthAt(TexelPos pos) {
    if (VERTICAL && DEPTH_SAME_SIZE)
        return pixel(depths, pos.texel).r * (1.0 - pos.fraction.y)
            + pixel(depths, pos.texel + ivec2(0, 1)).r * pos.fraction.y;
    return bilinear(depths, pos).r;
}

// What the taps of one pixel have in common.
struct Centre {
    vec3 color;
    float depth;
    TexelPos inColor, inDepth;
    float colorRadius, depthRadius;
};

// What tap i adds to the centre's colour. The centre has all the weight that the taps do not take.
vec3 tap(sampler2D colors, Centre centre, int i) {
    float offset = (i < 2 ? 0.3333 : i < 4 ? 0.6667 : 1.0) * ((i & 1) == 0 ? 1.0 : -1.0);
    float weight = i < 2 ? 0.242 : i < 4 ? 0.061 : 0.006;
    float gap = abs(centre.depth - depthAt(alongAxis(centre.inDepth, offset * centre.depthRadius)));
    vec3 color = bilinear(colors, alongAxis(centre.inColor, offset * centre.colorRadius)).rgb;
    return weight * clamp(1.0 - correction * gap, 0.0, 1.0) * (color - centre.color);
}

vec3 scatter(sampler2D colors, ivec2 p, vec3 color, float mask) {
    TexelPos inDepth = DEPTH_SAME_SIZE ? TexelPos(p, vec2(0)) : texelPosIn(depths, p);
    float depth = DEPTH_SAME_SIZE ? pixel(depths, p).r : bilinear(depths, inDepth).r;
    float radius = min(unitRadius * mask / depth, 1e9);
    Centre centre = Centre(color, depth, texelPosIn(colors, p), inDepth, radiusIn(colors, radius), radiusIn(depths, radius));

    // GPUs' compilers unroll this by themselves. Told to, SwiftShader would take many minutes to compile it.
    if (UNROLL) for (int i = 0; i < 6; i++) color += tap(colors, centre, i);
    else LOOPED (int i = 0; i < 6; i++) color += tap(colors, centre, i);
    return color;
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
