// One pass of screen-space subsurface scattering. Source 0 is the picture, 1 its
// depth and 2 its mask. The horizontal pass scatters the picture into a target of
// half the size; the vertical one scatters that, source 3, and blends it in.
//
// Where the mask is empty the reach is 0 and the taps would sum to the centre, so
// they are skipped. The horizontal pass still writes that centre, which a masked
// pixel any distance above or below may read.
//
// args(0) is 0.0125 strength and the correction, and args(1) the blend.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const bool VERTICAL = false;
layout(constant_id = 2) const bool MASKED = false;
// Bits 1 and 2: whether that source has the picture's size.
layout(constant_id = 3) const uint FULL_SIZE = 0;

const int SCATTERED = VERTICAL ? 3 : 0;

Place placeIn(int source, ivec2 p) { return placeOf(p, targetSize(), sizeOf(source)); }

bool onOwnTexel(int source) { return VERTICAL && (FULL_SIZE >> source & 1u) != 0u; }

float dataAt(int source, ivec2 p) { return onOwnTexel(source) ? load(source, p).r : bilinear(source, placeIn(source, p)).r; }

float depthAt(Place place) {
    if (!onOwnTexel(1)) return bilinear(1, place).r;
    return load(1, place.texel).r * (1.0 - place.fraction.y) + load(1, place.texel + ivec2(0, 1)).r * place.fraction.y;
}

vec3 scatter(ivec2 p, vec3 centre, float mask) {
    Place inColor = placeIn(SCATTERED, p), inDepth = placeIn(1, p);
    float depth = dataAt(1, p);
    vec2 reach = (VERTICAL ? vec2(0, 1) : vec2(1, 0)) * min(args(0).x * mask / depth, 1e9);
    vec2 colorReach = reach * (vec2(sizeOf(SCATTERED)) / vec2(sizeOf(0))), depthReach = reach * (vec2(sizeOf(1)) / vec2(sizeOf(0)));

    vec3 sum = 0.382 * centre;
    LOOPED (int i = 0; i < 6; i++) {
        float offset = (i < 2 ? 0.3333 : i < 4 ? 0.6667 : 1.0) * ((i & 1) == 0 ? 1.0 : -1.0);
        float weight = i < 2 ? 0.242 : i < 4 ? 0.061 : 0.006;
        float kept = min(args(0).y * abs(depth - depthAt(moved(inDepth, offset * depthReach))), 1.0);
        sum += weight * mix(bilinear(SCATTERED, moved(inColor, offset * colorReach)).rgb, centre, kept);
    }
    return sum;
}

void shade(ivec2 p) {
    float mask = MASKED ? dataAt(2, p) : 1.0;
    vec4 c = VERTICAL ? load(0, p) : bilinear(0, placeIn(0, p));
    if (mask > 0.0) {
        if (VERTICAL) c.rgb = mix(c.rgb, scatter(p, bilinear(3, placeIn(3, p)).rgb, mask), args(1).rgb);
        else c.rgb = scatter(p, c.rgb, mask);
    }
    store(p, c);
}
