// Each pixel is the mean along its own arm, under whatever sweeps over it along its tile's two lines.
// Every pixel on the way is read, and counts for the share of the time that it spends here.
#version 450
#include "streaks.glsl"

layout(constant_id = 0) const bool DEPTH = false;
layout(binding = 2) uniform sampler2D motion;
layout(binding = 3) uniform sampler2D depth;
layout(binding = 4) uniform sampler2D lines;

int stepsOf(vec2 arm) { return ROUNDED(ceil(span(arm) - 0.501)); }

void shade(ivec2 p) {
    vec4 own = pixel(p), sweeps = pixel(lines, ROUNDED(floor((vec2(p) + 0.5) / float(side))));
    vec2 arm = armOf(pixel(motion, p));
    float ownDepth = DEPTH ? pixel(depth, p).r : 1.0, ownSpan = span(arm), nearer = 100.0 / ownDepth;
    bool mixed = sweeps.xy != vec2(0);
    ivec3 ends = 2 * max(ivec3(stepsOf(arm), stepsOf(sweeps.xy), stepsOf(sweeps.zw)), 0);
    ends = ivec3(ends.x, ends.x + ends.y, ends.x + ends.y + ends.z);

    vec4 under = own, over = vec4(0);
    float weight = 1.0, cover = 0.0;
    // One loop for the three lines, since a software device takes a turn of each even if it has none.
    LOOPED (int i = 0; i < ends.z; i++) {
        bool isOwn = i < ends.x, isFirst = i < ends.y;
        vec2 line = isOwn ? arm : isFirst ? sweeps.xy : sweeps.zw, stride = line / max(span(line), 1e-6);
        float steps = float((i - (isOwn ? 0 : isFirst ? ends.x : ends.y) >> 1) + 1);
        ivec2 q = p + (1 - 2 * (i & 1)) * ROUNDED(stride * steps);
        vec4 c = pixel(q);
        float hides = 0.0, spent = 0.0;
        if (mixed) {
            vec2 other = armOf(pixel(motion, q));
            // At one depth, the faster is in front.
            float ahead = clamp(0.5 + clamp(span(other) - ownSpan, -0.5, 0.5) + (DEPTH ? (ownDepth - pixel(depth, q).r) * nearer : 0.0), 0.0, 1.0);
            hides = ahead * clamp(span(other - arm) / slack(ownSpan) - 1.0, 0.0, 1.0);

            vec2 off = vec2(wedge(other, sweeps.xy) * length(sweeps.zw), wedge(other, sweeps.zw) * length(sweeps.xy));
            off = off * off + 1e-6;
            float along = max(abs(dot(other, stride)) / max(dot(stride, stride), 1.0), 0.5);
            spent = (ends.z == ends.y ? 1.0 : (isFirst ? off.y : off.x) / (off.x + off.y)) * clamp(along - steps + 0.5, 0.0, 1.0) / (2.0 * along);
        }
        float shown = isOwn ? (1.0 - hides) * clamp(ownSpan - steps + 0.5, 0.0, 1.0) : 0.0, covers = isOwn ? 0.0 : hides * spent;
        under += shown * c;
        weight += shown;
        over += covers * c;
        cover += covers;
    }
    store(p, ends.z == 0 ? own : under * (max(1.0 - cover, 0.0) / weight) + over / max(cover, 1.0));
}
