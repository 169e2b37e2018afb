// One axis of separable subsurface scattering. Depth and the mask are at the picture's
// size. Every texel within reach is read, since a fixed number of taps would show as
// copies of a thin highlight. Two texels exchange the same share of light, so none is
// gained or lost.
//
// An invocation makes BLOCK neighbours at a time. Two windows of that many texels move
// outwards from them through registers, so a step costs the whole block two loads.
#version 450
#include "kernel.glsl"
#include "axis.glsl"

layout(constant_id = 1) const int BLOCK = 4;
layout(constant_id = 2) const bool MASKED = false;
layout(constant_id = 3) const bool OPAQUE = true;

layout(binding = 2) uniform sampler2D depths;
layout(binding = 3) uniform sampler2D mask;
layout(push_constant) uniform Parameters {
    int strip;                  // whole blocks
    float unitReach, mostReach; // in pixels; the first at depth 1
    float depthSteepness;       // 2 over the step in depth that stops all light
    vec3 span;                  // the profile's units within the reach
    vec3 strength;              // the share that scatters
};

// A software device would read these again on every turn of a loop.
float steepness = depthSteepness;
vec3 units = span;

// The share of the light on one side that goes farther than r. It is within 0.0007 of that
// of d'Eon and Luebke's Gaussians for red light in skin, without the narrowest, which is
// light that hardly enters. As theirs does, its slope starts flat and only ever eases.
vec3 beyond(vec3 r) {
    vec3 rising = (((((6.2286742 * r - 14.6097425) * r + 29.933078) * r + 5.0020476) * r + 5.5870751) * r - 0.4308955) * r + 1.0;
    return ((6.5020303 * r - 2.5542762) * r + 1.0) / rising;
}

struct Texel {
    vec3 color;
    float skin, depth;
};

float skinAt(ivec2 p, vec4 c) {
    float inside = uint(p[AXIS]) < uint(lineLength()) ? 1.0 : 0.0;
    return inside * (MASKED ? min(pixel(mask, p).r, 1.0) : 1.0) * (OPAQUE ? 1.0 : c.a);
}

Texel texelAt(int along) {
    ivec2 p = onLine(along, ownLine());
    vec4 c = pixel(p);
    return Texel(c.rgb, skinAt(p, c), pixel(depths, p).r);
}

// What a texel gains if it swaps all its light with another.
vec3 exchange(Texel own, Texel other) {
    float t = clamp(2.0 - abs(other.depth - own.depth) * steepness, 0.0, 1.0);
    return min(own.skin, other.skin) * t * t * (3.0 - 2.0 * t) * (other.color - own.color);
}

void scatter(int first, inout vec4 colors[BLOCK], float skins[BLOCK]) {
    Texel own[BLOCK], before[BLOCK], after[BLOCK];
    vec3 gained[BLOCK], inner[BLOCK];
    float step[BLOCK], farthest = 0.0;
    UNROLLED (int o = 0; o < BLOCK; o++) {
        own[o] = before[o] = after[o] = Texel(colors[o].rgb, skins[o], pixel(depths, onLine(first + o, ownLine())).r);
        float reach = clamp(unitReach / own[o].depth, 0.5, mostReach);
        farthest = max(farthest, skins[o] > 0.0 ? reach : 0.0);
        step[o] = 1.0 / reach;
        inner[o] = beyond(0.5 * step[o] * units);
        gained[o] = vec3(0);
    }
    int distance = 0;
    float edge = 0.5;
    REPEATED {
        distance++;
        edge++;
        UNROLLED (int o = 1; o < BLOCK; o++) {
            before[BLOCK - o] = before[BLOCK - o - 1];
            after[o - 1] = after[o];
        }
        before[0] = texelAt(first - distance);
        after[BLOCK - 1] = texelAt(first + BLOCK - 1 + distance);
        UNROLLED (int o = 0; o < BLOCK; o++) {
            vec3 outer = beyond(min(edge * step[o], 1.0) * units);
            gained[o] += (inner[o] - outer) * (exchange(own[o], before[o]) + exchange(own[o], after[o]));
            inner[o] = outer;
        }
    } while (edge < farthest);
    vec3 gain = 0.5 * strength / (1.0 - beyond(units));
    UNROLLED (int o = 0; o < BLOCK; o++) colors[o].rgb += gain * gained[o];
}

void main() {
    int start = groupAlong() * strip, end = min(start + strip, lineLength());
    LOOPED (int first = start; first < end; first += BLOCK) {
        vec4 colors[BLOCK];
        float skins[BLOCK], most = 0.0;
        UNROLLED (int o = 0; o < BLOCK; o++) {
            ivec2 p = onLine(first + o, ownLine());
            colors[o] = pixel(p);
            most = max(most, skins[o] = skinAt(p, colors[o]));
        }
        if (most > 0.0) scatter(first, colors, skins);
        UNROLLED (int o = 0; o < BLOCK; o++) store(onLine(first + o, ownLine()), colors[o]);
    }
}
