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
layout(constant_id = 4) const int COLUMNS = 1; // a group's invocations in one row, a power of two

// Every pixel is then wholly skin, so no texel needs to carry how much it is.
const bool ALL_SKIN = OPAQUE && !MASKED;

layout(binding = 2) uniform sampler2D depths;
layout(binding = 3) uniform sampler2D mask;
layout(binding = 4) uniform sampler2D horizontal;
layout(push_constant) uniform Parameters {
    int blocks;                 // that an invocation makes, from left to right
    float unitRadius, maxRadius; // in pixels; the first at depth 1
    bool orthographic;          // whether unitRadius holds at every depth
    float depthSteepness;       // 2 over the step in depth that stops all light
    vec3 span;                  // the profile's units within the radius
    vec3 strength;              // the share that scatters
};

const ivec2 ALONG = ivec2(1 - AXIS, AXIS);
const vec4 NO_SKIN = vec4(-1);
// A depth that is more than any width from every surface, so that no light is exchanged with it.
const float NO_SURFACE = -1e6;

// Copies, since a software device would reload uniforms on every loop iteration.
float steepness = depthSteepness;
vec3 units = span;

// The light on one side that goes farther than r, of PROFILE_TOTAL. Its share is within 0.0007 of that
// of d'Eon and Luebke's Gaussians for red light in skin, without the narrowest, which is
// light that hardly enters. As theirs does, its slope starts flat and only ever eases.
const float PROFILE_TOTAL = 0.95795835;
vec3 profileTail(vec3 r) {
    // The numerator is a parabola about s = 0. The denominator, of degree 6, is written in its powers.
    vec3 s = r - 0.19642143, n = s * s + 0.11521673;
    vec3 rising = n + (-1.16703358 * s + 2.73516722);
    rising = rising * n + (4.09436746 * s + 1.65715021);
    rising = rising * n + (0.04987209 * s - 0.03459243);
    return n / rising;
}

struct Texel {
    vec3 color;
    float skin, depth;
};

bool insideAlongAxis(ivec2 p) { return uint(p[AXIS]) < uint(pictureSize()[AXIS]); }

// Above 0 where p may be skin.
float skinHint(ivec2 p) {
    if (ALL_SKIN) return 1.0;
    float known = AXIS == 1 ? pixel(horizontal, ivec2(min(p.x, pictureSize().x - 1) & ~(BLOCK - 1), p.y)).a - NO_SKIN.a
        : MASKED ? min(pixel(mask, p).r, 1.0) : 1.0;
    return insideAlongAxis(p) ? known : 0.0;
}

Texel texelAt(ivec2 p, float hint) {
    vec4 c = AXIS == 0 ? pixel(p) : pixel(horizontal, p);
    float depth = pixel(depths, p).r;
    if (ALL_SKIN) return Texel(c.rgb, 1.0, insideAlongAxis(p) ? depth : NO_SURFACE);
    if (AXIS == 0) c.a = OPAQUE ? hint : hint * c.a;
    else c = mix(vec4(0), c, bvec4(hint > 0.0));
    return Texel(c.rgb, c.a, depth);
}

Texel texelAt(ivec2 p) { return texelAt(p, skinHint(p)); }

// The share of their light that two texels can swap.
float openness(Texel own, Texel other) {
    float t = clamp(2.0 - abs(other.depth - own.depth) * steepness, 0.0, 1.0);
    return min(own.skin, other.skin) * t * t * (3.0 - 2.0 * t);
}

// What a texel gains if it swaps all that it can with one on each side.
vec3 exchange(Texel own, Texel before, Texel after) {
    float a = openness(own, before), b = openness(own, after);
    return a * before.color + b * after.color - (a + b) * own.color;
}

// The current block: how likely each pixel is skin, and then its colour and how much it is.
vec4 block[BLOCK];

void scatter(ivec2 first) {
    Texel own[BLOCK], before[BLOCK], after[BLOCK];
    vec3 gained[BLOCK], inner[BLOCK];
    float step[BLOCK], farthest = 0.0;
    UNROLLED (int o = 0; o < BLOCK; o++) {
        own[o] = before[o] = after[o] = texelAt(first + o * ALONG, block[o].a);
        float radius = clamp(unitRadius / (orthographic ? 1.0 : own[o].depth), 0.5, maxRadius);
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
            vec3 outer = profileTail(clamp(edge * step[o], 0.0, 1.0) * units);
            gained[o] += (inner[o] - outer) * exchange(own[o], before[o], after[o]);
            inner[o] = outer;
        }
    }
    vec3 gain = 0.5 * strength / (PROFILE_TOTAL - profileTail(units));
    UNROLLED (int o = 0; o < BLOCK; o++) block[o] = vec4(own[o].color + gain * gained[o], own[o].skin);
}

void main() {
    // The group is one-dimensional, since a software device vectorizes only along x.
    int own = int(gl_LocalInvocationID.x);
    ivec2 blockSize = AXIS == 0 ? ivec2(BLOCK, 1) : ivec2(1, BLOCK);
    ivec2 tile = blockSize * ivec2(COLUMNS, int(gl_WorkGroupSize.x) / COLUMNS);
    ivec2 inTile = blockSize * ivec2(own & (COLUMNS - 1), uint(own) / uint(COLUMNS));
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * tile * ivec2(blocks, 1);
    int end = min(corner.x + blocks * tile.x, pictureSize().x);
    REPEATED {
        ivec2 first = corner + inTile;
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
