// One axis of separable subsurface scattering. Depth and the mask are
// at the picture's size. Every texel within reach is read, since a fixed
// number of taps would show as copies of a thin highlight. Two texels exchange the
// same share of light, so none is gained or lost.
//
// A large picture is read at every STRIDE-th texel of spread, which an earlier
// dispatch made by SPREADING each texel over a tent that reaches the next stride.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const int AXIS = 0;
layout(constant_id = 2) const bool MASKED = false;
layout(constant_id = 3) const bool OPAQUE = true;
layout(constant_id = 4) const int ENTRIES = 1;
layout(constant_id = 5) const int STRIDE = 1;
layout(constant_id = 6) const bool SPREADING = false;

layout(binding = 2) uniform sampler2D depths;
layout(binding = 3) uniform sampler2D mask;
layout(binding = 4) uniform sampler2D spread;
layout(push_constant) uniform Parameters {
    float unitReach, mostReach; // in pixels; the first at depth 1
    float depthWidth;
    vec3 profile[ENTRIES + 1]; // summed from the centre out to the reach
};

float width = depthWidth;

vec3 profileUpTo(float distance) {
    float place = min(distance, 1.0) * float(ENTRIES), whole = min(floor(place), float(ENTRIES - 1));
    return mix(profile[ROUNDED(whole)], profile[ROUNDED(whole) + 1], place - whole);
}

float skinAt(ivec2 p, vec4 c) { return (MASKED ? min(pixel(mask, p).r, 1.0) : 1.0) * (OPAQUE ? 1.0 : c.a); }

// What pixel p, which is skin at a depth, gains if it swaps all its light with the
// texels at a distance on either side, as an image has them.
vec3 exchange(sampler2D colors, ivec2 p, vec3 own, float skin, float depth, int distance) {
    vec3 gained = vec3(0);
    UNROLLED (int side = -1; side <= 1; side += 2) {
        ivec2 q = p;
        q[AXIS] += side * distance;
        vec4 other = pixel(colors, q);
        float open = min(skin, skinAt(q, other)) * (1.0 - smoothstep(0.5 * width, width, abs(pixel(depths, q).r - depth)));
        gained += (q[AXIS] >= 0 && q[AXIS] < pictureSize()[AXIS] ? open : 0.0) * (other.rgb - own);
    }
    return gained;
}

vec3 scattered(ivec2 p, vec4 c, float skin) {
    float depth = pixel(depths, p).r, reach = min(unitReach / depth, mostReach), step = 1.0 / max(reach, 1e-6);
    vec3 gained = vec3(0);
    // The texels before the first stride get what the strides' tents leave them.
    LOOPED (int i = 1; i < STRIDE; i++) {
        vec3 weight = SPREADING ? vec3(1.0 / float(STRIDE)) : profileUpTo((float(i) + 0.5) * step) - profileUpTo((float(i) - 0.5) * step);
        gained += weight * (1.0 - float(i) / float(STRIDE)) * exchange(source, p, c.rgb, skin, depth, i);
    }
    if (SPREADING) return c.rgb + gained;

    float halfStride = 0.5 * float(STRIDE);
    vec3 inner = profileUpTo(halfStride * step);
    LOOPED (int i = STRIDE; float(i) - halfStride < reach; i += STRIDE) {
        vec3 outer = profileUpTo((float(i) + halfStride) * step);
        gained += (outer - inner) * (STRIDE > 1 ? exchange(spread, p, c.rgb, skin, depth, i) : exchange(source, p, c.rgb, skin, depth, i));
        inner = outer;
    }
    return c.rgb + gained;
}

void shade(ivec2 p) {
    vec4 c = pixel(p);
    float skin = skinAt(p, c);
    if (skin > 0.0) c.rgb = scattered(p, c, skin);
    store(p, c);
}
