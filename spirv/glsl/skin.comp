// One axis of separable subsurface scattering. Depth and the mask are at the picture's
// size. Every texel within the radius is read, since a fixed number of taps would show as
// copies of a thin highlight. Two texels exchange the same share of light, so none is
// gained or lost.
//
// An invocation makes BLOCK neighbours at a time. Two windows of that many texels move
// outwards from them through registers, so a step costs the whole block two loads.
//
// The pass along x writes colour, and as alpha how much each pixel is skin. Of a block
// with no skin it writes only the first pixel, as NO_SKIN, and the rest is undefined. The
// pass along y reads that as horizontal, and takes all that is not skin from the source.
#version 450
#include "kernel.glsl"

layout(constant_id = 0) const int AXIS = 0;
layout(constant_id = 1) const int BLOCK = 4; // a power of two
layout(constant_id = 2) const bool MASKED = false;
layout(constant_id = 3) const bool OPAQUE = true;

layout(binding = 2) uniform sampler2D depths;
layout(binding = 3) uniform sampler2D mask;
layout(binding = 4) uniform sampler2D horizontal;
layout(push_constant) uniform Parameters {
    int blocks;                 // that an invocation makes, from left to right
    float unitRadius, maxRadius; // in pixels; the first at depth 1
    float depthSteepness;       // 2 over the step in depth that stops all light
    vec3 span;                  // the profile's units within the radius
    vec3 strength;              // the share that scatters
};

const ivec2 ALONG = ivec2(1 - AXIS, AXIS);
const vec4 NO_SKIN = vec4(-1);

// Copies, since a software device would reload uniforms on every loop iteration.
float steepness = depthSteepness;
vec3 units = span;

// The light on one side that goes farther than r, of PROFILE_TOTAL. Its share is within 0.0007 of that
// of d'Eon and Luebke's Gaussians for red light in skin, without the narrowest, which is
// light that hardly enters. As theirs does, its slope starts flat and only ever eases.
const float PROFILE_TOTAL = 0.95795835;
vec3 profileTail(vec3 r) {
    vec3 rising = (((((r - 2.34556216) * r + 4.80569011) * r + 0.80306779) * r + 0.89699267) * r - 0.06917933) * r
        + 0.16054781;
    return ((r - 0.39284286) * r + 0.15379811) / rising;
}

struct Texel {
    vec3 color;
    float skin, depth;
};

// Above 0 where p may be skin.
float skinHint(ivec2 p) {
    float known = AXIS == 1 ? pixel(horizontal, ivec2(min(p.x, pictureSize().x - 1) & ~(BLOCK - 1), p.y)).a - NO_SKIN.a
        : MASKED ? min(pixel(mask, p).r, 1.0) : 1.0;
    return uint(p[AXIS]) < uint(pictureSize()[AXIS]) ? known : 0.0;
}

Texel texelAt(ivec2 p, float hint) {
    vec4 c = AXIS == 0 ? pixel(p) : pixel(horizontal, p);
    if (AXIS == 0) c.a = OPAQUE ? hint : hint * c.a;
    else c = mix(vec4(0), c, bvec4(hint > 0.0));
    return Texel(c.rgb, c.a, pixel(depths, p).r);
}

Texel texelAt(ivec2 p) { return texelAt(p, skinHint(p)); }

// What a texel gains if it swaps all its light with another.
vec3 exchange(Texel own, Texel other) {
    float t = clamp(2.0 - abs(other.depth - own.depth) * steepness, 0.0, 1.0);
    return min(own.skin, other.skin) * t * t * (3.0 - 2.0 * t) * (other.color - own.color);
}

// The current block: how likely each pixel is skin, and then its colour and how much it is.
vec4 block[BLOCK];

void scatter(ivec2 first) {
    Texel own[BLOCK], before[BLOCK], after[BLOCK];
    vec3 gained[BLOCK], inner[BLOCK];
    float step[BLOCK], farthest = 0.0;
    UNROLLED (int o = 0; o < BLOCK; o++) {
        own[o] = before[o] = after[o] = texelAt(first + o * ALONG, block[o].a);
        float radius = clamp(unitRadius / own[o].depth, 0.5, maxRadius);
        farthest = max(farthest, own[o].skin > 0.0 ? radius : 0.0);
        step[o] = 1.0 / radius;
        inner[o] = profileTail(0.5 * step[o] * units);
        gained[o] = vec3(0);
    }
    int distance = 1;
    LOOPED (float edge = 1.5; edge < farthest + 1.0; edge++, distance++) {
        UNROLLED (int o = 1; o < BLOCK; o++) {
            before[BLOCK - o] = before[BLOCK - o - 1];
            after[o - 1] = after[o];
        }
        before[0] = texelAt(first - distance * ALONG);
        after[BLOCK - 1] = texelAt(first + (BLOCK - 1 + distance) * ALONG);
        UNROLLED (int o = 0; o < BLOCK; o++) {
            vec3 outer = profileTail(min(edge * step[o], 1.0) * units);
            gained[o] += (inner[o] - outer) * (exchange(own[o], before[o]) + exchange(own[o], after[o]));
            inner[o] = outer;
        }
    }
    vec3 gain = 0.5 * strength / (PROFILE_TOTAL - profileTail(units));
    UNROLLED (int o = 0; o < BLOCK; o++) block[o] = vec4(own[o].color + gain * gained[o], own[o].skin);
}

void main() {
    // A group's invocations lie side by side across the axis.
    int lines = int(gl_WorkGroupSize.x);
    ivec2 tile = AXIS == 0 ? ivec2(BLOCK, lines) : ivec2(lines, BLOCK);
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * tile * ivec2(blocks, 1);
    int end = min(corner.x + blocks * tile.x, pictureSize().x);
    REPEATED {
        ivec2 first = corner + int(gl_LocalInvocationID.x) * ALONG.yx;
        float most = 0.0;
        UNROLLED (int o = 0; o < BLOCK; o++) {
            block[o] = vec4(0, 0, 0, skinHint(first + o * ALONG));
            most = max(most, block[o].a);
        }
        if (most > 0.0) {
            scatter(first);
            if (AXIS == 0) UNROLLED (int o = 1; o < BLOCK; o++) store(first + o * ALONG, block[o]);
        }
        if (AXIS == 0) store(first, most > 0.0 ? block[0] : NO_SKIN);
        else UNROLLED (int o = 0; o < BLOCK; o++) {
            vec4 c = pixel(first + o * ALONG);
            store(first + o * ALONG, vec4(block[o].a > 0.0 ? block[o].rgb : c.rgb, c.a));
        }
    } while ((corner.x += tile.x) < end);
}
