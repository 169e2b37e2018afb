// One pass of screen-space subsurface scattering. The horizontal pass scatters the
// picture into a target of half the size; the vertical one scatters that, and blends
// it into the picture.
//
// Where the mask is empty the reach is 0 and the taps would sum to the centre, so
// they are skipped. The horizontal pass still writes that centre, which a masked
// pixel any distance above or below may read.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const bool VERTICAL = false;
layout(constant_id = 2) const bool MASKED = false;
// Whether these have the target's size.
layout(constant_id = 3) const bool DEPTH_FITS = false;
layout(constant_id = 4) const bool MASK_FITS = false;

layout(binding = 2) uniform sampler2D depths;
layout(binding = 3) uniform sampler2D masks;
layout(binding = 4) uniform sampler2D halved;
layout(push_constant) uniform Parameters {
    float unitReach; // in pixels, at depth 1
    float correction;
    vec3 blend;
};

Place placeIn(sampler2D image, ivec2 p) { return placeOf(p, pictureSize(), sizeOf(image)); }

float depthAt(Place place) {
    if (VERTICAL && DEPTH_FITS) return pixel(depths, place.texel).r * (1.0 - place.fraction.y) + pixel(depths, place.texel + ivec2(0, 1)).r * place.fraction.y;
    return bilinear(depths, place).r;
}

vec3 scatter(sampler2D colors, ivec2 p, vec3 centre, float mask) {
    Place inColor = placeIn(colors, p), inDepth = placeIn(depths, p);
    float depth = DEPTH_FITS ? pixel(depths, p).r : bilinear(depths, inDepth).r;
    vec2 reach = (VERTICAL ? vec2(0, 1) : vec2(1, 0)) * min(unitReach * mask / depth, 1e9);
    vec2 colorReach = reach * (vec2(sizeOf(colors)) / vec2(sizeOf(source))), depthReach = reach * (vec2(sizeOf(depths)) / vec2(sizeOf(source)));

    vec3 sum = 0.382 * centre;
    LOOPED (int i = 0; i < 6; i++) {
        float offset = (i < 2 ? 0.3333 : i < 4 ? 0.6667 : 1.0) * ((i & 1) == 0 ? 1.0 : -1.0);
        float weight = i < 2 ? 0.242 : i < 4 ? 0.061 : 0.006;
        float kept = min(correction * abs(depth - depthAt(moved(inDepth, offset * depthReach))), 1.0);
        sum += weight * mix(bilinear(colors, moved(inColor, offset * colorReach)).rgb, centre, kept);
    }
    return sum;
}

void shade(ivec2 p) {
    float mask = !MASKED ? 1.0 : MASK_FITS ? pixel(masks, p).r : bilinear(masks, placeIn(masks, p)).r;
    vec4 c = VERTICAL ? pixel(p) : bilinear(source, placeIn(source, p));
    if (mask > 0.0) {
        if (VERTICAL) c.rgb = mix(c.rgb, scatter(halved, p, bilinear(halved, placeIn(halved, p)).rgb, mask), blend);
        else c.rgb = scatter(source, p, c.rgb, mask);
    }
    store(p, c);
}
