// Fast approximate anti-aliasing. A pixel on an edge follows the edge both ways to
// find how long its stair is, and takes the share of its neighbour across the edge
// that a straight line would give it.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(push_constant) uniform Parameters {
    float threshold; // the least contrast that counts, as a share of the brightest luma
    float subpixel;  // how much lone pixels are softened
};

const float DARKEST_EDGE = 1.0 / 32.0;

float lumaAt(ivec2 p) { return luma(min(pixel(p).rgb, 1.0)); }

vec4 smoothed(ivec2 p, vec4 c, float here, vec4 sides, float contrast) {
    vec4 corners = vec4(0); // top left, top right, bottom left, bottom right
    LOOPED (int i = 0; i < 4; i++) corners = vec4(corners.yzw, lumaAt(p + 2 * ivec2(i & 1, i >> 1) - 1));
    vec2 bend = 2.0 * abs(sides.xz + sides.yw - 2.0 * here)
              + abs(corners.xx + corners.yz - 2.0 * sides.zx) + abs(corners.zy + corners.ww - 2.0 * sides.wy);
    bool level = bend.y >= bend.x; // whether the edge runs along x
    vec2 pair = level ? sides.zw : sides.xy;
    bool forwards = abs(pair.y - here) > abs(pair.x - here);
    ivec2 along = level ? ivec2(1, 0) : ivec2(0, 1), across = along.yx * (forwards ? 1 : -1);
    float beyond = forwards ? pair.y : pair.x;

    vec2 ends = vec2(0), change = vec2(0);
    LOOPED (int i = 0; i < 24; i++) {
        int way = i & 1, turn = i >> 1, distance = turn < 6 ? turn + 1 : 2 * turn - 4;
        if (abs(change[way]) < 0.5 * abs(beyond - here)) {
            ivec2 q = p + along * distance * (2 * way - 1);
            float changed = lumaAt(q) + lumaAt(q + across) - here - beyond;
            change = way == 0 ? vec2(changed, change.y) : vec2(change.x, changed);
            ends = way == 0 ? vec2(distance, ends.y) : vec2(ends.x, distance);
        }
    }
    // Only the side of the edge that the nearer end closes over is covered.
    float closing = ends.x < ends.y ? change.x : change.y;
    float stair = closing * (beyond - here) >= 0.5 * (beyond - here) * (beyond - here) ? 0.5 - (min(ends.x, ends.y) - 0.5) / (ends.x + ends.y - 1.0) : 0.0;
    float lone = smoothstep(0.0, 1.0, abs(dot(2.0 * sides + corners, vec4(1.0 / 12.0)) - here) / contrast);
    return mix(c, pixel(p + across), max(stair, lone * lone * subpixel));
}

void shade(ivec2 p) {
    vec4 c = pixel(p);
    float here = luma(min(c.rgb, 1.0));
    vec4 sides = vec4(lumaAt(p - ivec2(1, 0)), lumaAt(p + ivec2(1, 0)), lumaAt(p - ivec2(0, 1)), lumaAt(p + ivec2(0, 1)));
    vec2 high = max(sides.xy, sides.zw), low = min(sides.xy, sides.zw);
    float brightest = max(max(high.x, high.y), here), contrast = brightest - min(min(low.x, low.y), here);
    if (contrast >= max(threshold * brightest, DARKEST_EDGE)) c = smoothed(p, c, here, sides, contrast);
    store(p, c);
}
