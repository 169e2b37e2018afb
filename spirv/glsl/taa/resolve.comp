// The TAA resolve: reprojects the history, clamps it to the 3x3 neighbourhood in YCoCg, and blends it with the
// pixel. An invocation walks down a strip of one column, and keeps the neighbourhood's rows in registers.
#version 450
#include "kernel.glsl"
#include "axis.glsl"

layout(constant_id = 1) const bool DEPTH = false;
layout(constant_id = 2) const bool HALVES = true; // whether the history holds half floats
layout(constant_id = 3) const bool FILTERED = false; // whether a bilinear sample of it is one load
layout(binding = 2) uniform sampler2D motion;
layout(binding = 3) uniform sampler2D depth;
layout(binding = 4) uniform sampler2D history;
layout(binding = 5) uniform sampler2D previousMotion;
layout(binding = 6, rgba16f) writeonly uniform image2D nextHistory;
layout(binding = 7, rg16f) writeonly uniform image2D nextMotion;
layout(push_constant) uniform Parameters {
    float blend;
    int strip;
};

vec4 toYCoCg(vec4 c) { return vec4(0.25 * (c.r + c.b) + 0.5 * c.g, 0.5 * (c.r - c.b), 0.5 * c.g - 0.25 * (c.r + c.b), c.a); }
vec4 fromYCoCg(vec4 c) { return vec4(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z, c.w); }

// Velocity dilation: an edge moves with the nearest pixel, or without depth the fastest. A candidate is its
// rank, lowest in front, and then its column and row, or without depth its velocity.
vec3 candidate(ivec2 p) {
    if (DEPTH) return vec3(pixel(depth, p).r, p);
    vec2 velocity = pixel(motion, p).xy;
    return vec3(-dot(velocity, velocity), velocity);
}

// A near tie goes to the first, so that rounding does not decide.
vec3 closest(vec3 a, vec3 b) { return b.x < a.x - 1e-4 * abs(a.x) ? b : a; }

struct Row {
    vec4 own, low, high;
    vec3 front;
};

Row rowAt(ivec2 p) {
    const ivec2 right = ivec2(1, 0);
    vec4 own = pixel(p), a = toYCoCg(pixel(p - right)), b = toYCoCg(own), c = toYCoCg(pixel(p + right));
    return Row(own, min(min(a, b), c), max(max(a, b), c),
        closest(closest(candidate(p), candidate(p - right)), candidate(p + right)));
}

// Catmull-Rom, less its four corners, which weigh almost nothing.
vec4 sampleHistory(TexelPos at) {
    vec2 t = at.fraction, s = 1.0 - t;
    if (t == vec2(0)) return pixel(history, at.texel);
    vec2 weights[4] = {-0.5 * t * s * s, 1.0 + t * t * (1.5 * t - 2.5), 1.0 + s * s * (1.5 * s - 2.5), -0.5 * s * t * t};
    vec4 sum = vec4(0);
    vec2 outer = weights[0] + weights[3], inner = 1.0 - outer, between = weights[2] / inner;
    if (FILTERED) {
        sum = inner.x * inner.y * bilinear(history, TexelPos(at.texel, between));
        UNROLLED (int i = 0; i < 4; i += 3)
            sum += weights[i].x * inner.y * bilinear(history, TexelPos(at.texel + ivec2(i - 1, 0), vec2(0, between.y)))
                + weights[i].y * inner.x * bilinear(history, TexelPos(at.texel + ivec2(0, i - 1), vec2(between.x, 0)));
    } else UNROLLED (int y = 0; y < 4; y++) UNROLLED (int x = 0; x < 4; x++) {
        if (x % 3 != 0 || y % 3 != 0) sum += weights[x].x * weights[y].y * pixel(history, at.texel + ivec2(x, y) - 1);
    }
    return sum / (1.0 - outer.x * outer.y);
}

// 1 where the history shows something that has moved away. A different previous velocity may only mean that
// this surface changed speed, so it counts only if the pixels just behind it moved as this one does.
float disocclusion(vec2 velocity, ivec2 previous) {
    vec2 difference = pixel(previousMotion, previous).xy - velocity;
    float distance = length(difference);
    if (distance <= 0.5) return 0.0;
    vec2 behind = pixel(previousMotion, previous + ROUNDED(difference * (1.0 + 1.5 / distance))).xy;
    return clamp(2.0 * (distance - length(behind - velocity)) - 1.0, 0.0, 1.0);
}

void main() {
    ivec2 size = pictureSize(), historySize = sizeOf(history);
    vec2 ratio = vec2(historySize) / vec2(size);
    int x = ownLine(), y = groupAlong() * strip, end = min(y + strip, size.y);
    float minShare = blend;
    Row above = rowAt(ivec2(x, y - 1)), here = rowAt(ivec2(x, y));
    REPEATED {
        ivec2 p = ivec2(x, y);
        Row below = rowAt(p + ivec2(0, 1));
        vec2 velocity = closest(closest(here.front, above.front), below.front).yz;
        if (DEPTH) velocity = pixel(motion, ROUNDED(velocity)).xy;

        TexelPos previous = offsetBy(texelPosOf(p, size, historySize), velocity * ratio);
        ivec2 nearest = previous.texel + ivec2(greaterThan(previous.fraction, vec2(0.5)));
        float share = all(lessThan(uvec2(nearest), uvec2(historySize)))
            ? max(minShare, disocclusion(velocity, nearest)) : 1.0;
        vec4 old = clamp(toYCoCg(sampleHistory(previous)), min(min(above.low, here.low), below.low),
            max(max(above.high, here.high), below.high));
        vec4 c = clamp(fromYCoCg(old), 0.0, LARGEST) * (1.0 - share) + here.own * share;

        store(p, c);
        if (all(lessThan(p, size))) {
            imageStore(nextHistory, p, HALVES ? nearestHalf(c) : c);
            imageStore(nextMotion, p, vec4(velocity, 0, 1));
        }
        above = here;
        here = below;
    } while (++y < end);
}
