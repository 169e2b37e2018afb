// The reconstruction filter. Each pixel is the mean along its own velocity, under whatever passes over it along
// its tile's two directions. Every pixel on the way is read, and weighs as much as the time it spends here.
#version 450
#include "velocity.glsl"

layout(constant_id = 0) const bool DEPTH = false;
layout(binding = 2) uniform sampler2D motion;
layout(binding = 3) uniform sampler2D depth;
layout(binding = 4) uniform sampler2D lines;

int stepsOf(vec2 velocity) { return ROUNDED(ceil(maxNorm(velocity) - 0.501)); }

void shade(ivec2 p) {
    vec4 own = pixel(p), directions = pixel(lines, ROUNDED(floor((vec2(p) + 0.5) / float(side))));
    vec2 velocity = velocityOf(pixel(motion, p));
    float ownDepth = DEPTH ? pixel(depth, p).r : 1.0, ownSpeed = maxNorm(velocity), nearer = 100.0 / ownDepth;
    bool mixed = directions.xy != vec2(0);
    ivec3 ends = 2 * max(ivec3(stepsOf(velocity), stepsOf(directions.xy), stepsOf(directions.zw)), 0);
    ends = ivec3(ends.x, ends.x + ends.y, ends.x + ends.y + ends.z);

    vec4 under = own, over = vec4(0);
    float weight = 1.0, cover = 0.0;
    // One loop for the three lines, since a software device runs an iteration even of an empty loop.
    LOOPED (int i = 0; i < ends.z; i++) {
        bool isOwn = i < ends.x, isFirst = i < ends.y;
        vec2 line = isOwn ? velocity : isFirst ? directions.xy : directions.zw, stride = line / max(maxNorm(line), 1e-6);
        float steps = float((i - (isOwn ? 0 : isFirst ? ends.x : ends.y) >> 1) + 1);
        ivec2 q = p + (1 - 2 * (i & 1)) * ROUNDED(stride * steps);
        vec4 c = pixel(q);
        float hides = 0.0, spent = 0.0;
        if (mixed) {
            vec2 other = velocityOf(pixel(motion, q));
            // At one depth, the faster is in front.
            float ahead = clamp(0.5 + clamp(maxNorm(other) - ownSpeed, -0.5, 0.5)
                + (DEPTH ? (ownDepth - pixel(depth, q).r) * nearer : 0.0), 0.0, 1.0);
            hides = ahead * clamp(maxNorm(other - velocity) / tolerance(ownSpeed) - 1.0, 0.0, 1.0);

            vec2 off = vec2(cross2(other, directions.xy) * length(directions.zw),
                cross2(other, directions.zw) * length(directions.xy));
            off = off * off + 1e-6;
            float along = max(abs(dot(other, stride)) / max(dot(stride, stride), 1.0), 0.5);
            spent = (ends.z == ends.y ? 1.0 : (isFirst ? off.y : off.x) / (off.x + off.y))
                * clamp(along - steps + 0.5, 0.0, 1.0) / (2.0 * along);
        }
        float shown = isOwn ? (1.0 - hides) * clamp(ownSpeed - steps + 0.5, 0.0, 1.0) : 0.0;
        float covers = isOwn ? 0.0 : hides * spent;
        under += shown * c;
        weight += shown;
        over += covers * c;
        cover += covers;
    }
    store(p, ends.z == 0 ? own : under * (max(1.0 - cover, 0.0) / weight) + over / max(cover, 1.0));
}
