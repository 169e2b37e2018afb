// Fast approximate anti-aliasing. A pixel on an edge searches both ways for the ends of its stair step, and
// blends in as much of its neighbour across the edge as a straight line would cover.
//
// No choice is made by a comparison, because each device would round a tie differently. Near a tie, both
// outcomes are blended.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 0) const bool COVERAGE = false; // whether alpha is coverage
layout(push_constant) uniform Parameters {
    float threshold; // the least contrast that counts, as a share of the brightest luma
    float subpixel;  // how much subpixel aliasing is removed
};

const float DARKEST_EDGE = 1.0 / 32.0;

// What is transparent counts as darker than black, so that a cut-out of any colour has an edge.
// Light that exceeds its alpha is emitted, and makes a pixel count as covered.
float lumaOf(vec4 c) {
    c = min(c, 1.0);
    float most = brightest(c.rgb), empty = (1.0 - c.a) * (most > c.a ? c.a / max(most, 1e-20) : 1.0);
    return luma(c.rgb) - (COVERAGE ? empty : 0.0);
}
float lumaAt(ivec2 p) { return lumaOf(pixel(p)); }

// From 0 where x is -margin to 1 where it is margin.
float positive(float x, float margin) { return clamp(0.5 + 0.5 * x / margin, 0.0, 1.0); }

// The share of pixel p that a straight edge would give to its neighbour across.
float edgeBlend(ivec2 p, ivec2 across, float here, float beyond) {
    float rise = max(abs(beyond - here), 1e-6), scale = (beyond < here ? -1.0 : 1.0) / rise;
    ivec2 along = abs(across.yx);
    // Each way: the share of the search that goes on, the mean logarithm of where it
    // ended, and the share that ended where the neighbour's side closes over.
    vec2 searching = vec2(1), ends = vec2(0), closing = vec2(0);
    LOOPED (float iteration = 0.0; iteration < 12.0 && searching.x + searching.y > 0.0; iteration++) {
        float distance = max(iteration + 1.0, 2.0 * iteration - 4.0), weight = log2(distance - 0.5);
        UNROLLED (int way = 0; way < 2; way++) {
            ivec2 q = p + along * ROUNDED(distance) * (2 * way - 1);
            float change = (lumaAt(q) + lumaAt(q + across) - here - beyond) * scale;
            float ended = searching[way] * positive(abs(change) - 0.5, 0.125);
            searching[way] -= ended;
            ends[way] += ended * weight;
            closing[way] += change > 0.0 ? ended : 0.0;
        }
    }
    ends += searching * log2(17.5);
    // Only the nearer end can cover the pixel.
    float share = (ends.x < ends.y ? closing.x : closing.y) * (0.5 - 1.0 / (1.0 + exp2(abs(ends.x - ends.y))));
    return share * min(rise / (0.5 * DARKEST_EDGE), 1.0);
}

// What the pixel gains. The sides are left, right, above and below.
vec4 smoothing(ivec2 p, vec4 c, float here, vec4 sides, float contrast) {
    vec4 corners; // top left, top right, bottom left, bottom right
    UNROLLED (int i = 0; i < 4; i++) corners[i] = lumaAt(p + 2 * ivec2(i & 1, i >> 1) - 1);
    vec2 bend = 2.0 * abs(sides.xz + sides.yw - 2.0 * here)
              + abs(corners.xx + corners.yz - 2.0 * sides.zx) + abs(corners.zy + corners.ww - 2.0 * sides.wy);
    vec4 rise = abs(sides - here);
    float horizontal = positive(bend.y - bend.x, 0.25 * contrast); // whether the edge runs along x
    float right = positive(rise.y - rise.x, 0.125 * contrast), below = positive(rise.w - rise.z, 0.125 * contrast);
    vec4 shares = vec4((1.0 - horizontal) * vec2(1.0 - right, right), horizontal * vec2(1.0 - below, below));

    float subpixelBlend = smoothstep(0.0, 1.0, abs(dot(2.0 * sides + corners, vec4(1.0 / 12.0)) - here) / contrast);
    vec4 gained = vec4(0);
    LOOPED (int i = 0; i < 4; i++) {
        if (shares.x > 0.0) {
            ivec2 across = (2 * (i & 1) - 1) * ivec2(1 - (i >> 1), i >> 1);
            gained += shares.x * max(edgeBlend(p, across, here, sides.x), subpixelBlend * subpixelBlend * subpixel)
                * (pixel(p + across) - c);
        }
        shares = vec4(shares.yzw, 0);
        sides = sides.yzwx;
    }
    return gained;
}

void shade(ivec2 p) {
    vec4 c = pixel(p);
    float here = lumaOf(c);
    vec4 sides = vec4(lumaAt(p - ivec2(1, 0)), lumaAt(p + ivec2(1, 0)), lumaAt(p - ivec2(0, 1)), lumaAt(p + ivec2(0, 1)));
    vec2 high = max(sides.xy, sides.zw), low = min(sides.xy, sides.zw);
    float top = max(max(high.x, high.y), here), contrast = top - min(min(low.x, low.y), here);
    float least = max(threshold * top, DARKEST_EDGE), edge = positive(contrast - 0.9375 * least, 0.0625 * least);
    if (edge > 0.0) c += edge * smoothing(p, c, here, sides, contrast);
    store(p, c);
}
