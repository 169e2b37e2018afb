// One axis of separable subsurface scattering. Source 1 is depth and 2 the mask,
// both at the picture's size. Every texel within reach is read, since a fixed
// number of taps would show as copies of a thin highlight. Two texels exchange the
// same share of light, so none is gained or lost.
//
// args(0) is the reach in pixels at depth 1, the most reach, and the width. From
// args(1) come ENTRIES + 1 sums of the profile, from the centre out to the reach.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const int AXIS = 0;
layout(constant_id = 2) const bool MASKED = false;
layout(constant_id = 3) const bool OPAQUE = true;
layout(constant_id = 4) const int ENTRIES = 1;

vec3 profileUpTo(float distance) {
    float place = min(distance, 1.0) * float(ENTRIES), whole = min(floor(place), float(ENTRIES - 1));
    return mix(args(1 + ROUNDED(whole)).rgb, args(2 + ROUNDED(whole)).rgb, place - whole);
}

float skinAt(ivec2 p, vec4 c) { return (MASKED ? min(load(2, p).r, 1.0) : 1.0) * (OPAQUE ? 1.0 : c.a); }

void shade(ivec2 p) {
    vec4 c = load(0, p);
    float skin = skinAt(p, c), depth = load(1, p).r, width = args(0).z;
    float reach = skin > 0.0 ? min(args(0).x / depth, args(0).y) : 0.0, step = 1.0 / max(reach, 1e-6);
    vec3 gained = vec3(0), inner = profileUpTo(0.5 * step);
    LOOPED (int i = 1; float(i) - 0.5 < reach; i++) {
        vec3 outer = profileUpTo((float(i) + 0.5) * step);
        UNROLLED (int side = -1; side <= 1; side += 2) {
            ivec2 q = p;
            q[AXIS] += side * i;
            vec4 other = load(0, q);
            float open = min(skin, skinAt(q, other)) * (1.0 - smoothstep(0.5 * width, width, abs(load(1, q).r - depth)));
            if (q[AXIS] >= 0 && q[AXIS] < targetSize()[AXIS]) gained += (outer - inner) * open * (other.rgb - c.rgb);
        }
        inner = outer;
    }
    store(p, vec4(c.rgb + gained, c.a));
}
