// The reconstruction filter. Each pixel is the mean along its own velocity, under whatever passes over it along
// its tile's two directions. Every pixel on the way is read, and weighs as much as the time it spends here.
// Where velocities turn smoothly, as on a wheel, a line bends to follow them.
#version 450
#include "velocity.glsl"

layout(constant_id = 0) const bool DEPTH = false;
layout(binding = 2) uniform sampler2D motion;
layout(binding = 3) uniform sampler2D depth;
layout(binding = 4) uniform sampler2D lines;

int stepsOf(vec2 velocity) { return ROUNDED(ceil(maxNorm(velocity) - 0.501)); }

vec2 strideOf(vec2 line) { return line / max(maxNorm(line), 1e-6); }

// Whether a velocity moves anything, and in a direction whose cosine with a line is over some value.
bool follows(vec2 velocity, vec2 line, float cosine) {
    float along = dot(velocity, line);
    return along > 0.0 && along * along > cosine * cosine * max(dot(velocity, velocity), 0.25) * dot(line, line);
}

// Returns the velocity of the nearest pixel to a place that goes a line's way, which a spiral finds, or else the line.
vec2 nearestMover(vec2 place, vec2 line) {
    const float PROBES = 9.0;
    const mat2 TURN = mat2(-0.7373688, 0.6754903, -0.6754903, -0.7373688);
    vec2 found = line, way = 0.6 * line;
    LOOPED (float i = maxNorm(line) > 3.0 ? PROBES : -1.0; i >= 0.0; i--) {
        vec2 velocity = velocityOf(pixel(motion, ROUNDED(place + way * (i / PROBES))));
        found = follows(velocity, line, 0.3) ? velocity : found;
        way = TURN * way;
    }
    return found;
}

// One side of a line, as it is walked from its end to the pixel.
struct Walk {
    vec2 stride;
    float reach; // the steps that the surface which it follows covers in half a streak
};

// Keeps a walk on a surface whose velocity changes smoothly, so that each step stands for as much time as the last.
Walk followed(Walk w, vec2 velocity, float along) {
    if (!follows(velocity, w.stride, 0.7)) return w;
    float reach = abs(along - w.reach) < 0.2 * w.reach ? w.reach : maxNorm(velocity);
    return Walk(velocity / reach, reach);
}

void shade(ivec2 p) {
    vec4 own = pixel(p), directions = pixel(lines, ROUNDED(floor((vec2(p) + 0.5) / float(side))));
    vec2 velocity = velocityOf(pixel(motion, p));
    float ownDepth = DEPTH ? pixel(depth, p).r : 1.0, ownSpeed = maxNorm(velocity), nearer = 100.0 / ownDepth;
    bool mixed = directions.xy != vec2(0);
    vec2 forth = nearestMover(vec2(p) + 0.67 * directions.xy, directions.xy);
    vec2 back = nearestMover(vec2(p) - 0.67 * directions.xy, directions.xy);
    // Velocities that lie between the tile's two are those of one turning surface, which needs one line.
    vec2 turned = min(vec2(maxNorm(forth - directions.xy), maxNorm(back - directions.xy)),
        vec2(maxNorm(forth - directions.zw), maxNorm(back - directions.zw)));
    if (maxNorm(turned) > 0.05) directions.zw = vec2(0);
    else if (directions.zw != vec2(0)) forth = back = directions.xy;
    ivec3 ends = 2 * max(ivec3(stepsOf(velocity), stepsOf(directions.xy), stepsOf(directions.zw)), 0);
    ends = ivec3(ends.x, ends.x + ends.y, ends.x + ends.y + ends.z);

    vec4 under = own, over = vec4(0);
    float weight = 1.0, cover = 0.0;
    Walk walk = Walk(vec2(0), 0.0), opposite = walk;
    // One loop for the three lines, since a software device runs an iteration even of an empty loop.
    LOOPED (int i = 0; i < ends.z; i++) {
        bool isOwn = i < ends.x, isFirst = i < ends.y;
        int start = isOwn ? 0 : isFirst ? ends.x : ends.y, end = isOwn ? ends.x : isFirst ? ends.y : ends.z;
        // The pixel's own line is walked outwards, since its velocity is known here.
        float steps = float(isOwn ? (i >> 1) + 1 : end + 1 - i >> 1);
        if (i - start < 2) {
            vec2 line = isOwn ? velocity : !isFirst ? directions.zw : (i & 1) == 0 ? forth : back;
            walk = Walk(strideOf(line), maxNorm(line));
        }
        vec2 stride = walk.stride;
        ivec2 q = p + (1 - 2 * (i & 1)) * ROUNDED(stride * steps);
        vec4 c = pixel(q);
        float hides = 0.0, spent = 0.0;
        if (mixed) {
            vec2 other = velocityOf(pixel(motion, q));
            // At one depth, the faster is in front.
            float ahead = clamp(0.5 + clamp(maxNorm(other) - ownSpeed, -0.5, 0.5)
                + (DEPTH ? (ownDepth - pixel(depth, q).r) * nearer : 0.0), 0.0, 1.0);
            float alike = tolerance(ownSpeed) + 0.25 * min(steps, min(ownSpeed, maxNorm(other)));
            hides = ahead * clamp(maxNorm(other - velocity) / alike - 1.0, 0.0, 1.0);

            vec2 off = vec2(cross2(other, directions.xy) * length(directions.zw),
                cross2(other, directions.zw) * length(directions.xy));
            off = off * off + 1e-6;
            float along = max(abs(dot(other, stride)) / max(dot(stride, stride), 1e-6), 0.5);
            spent = (ends.z == ends.y ? 1.0 : (isFirst ? off.y : off.x) / (off.x + off.y))
                * clamp(along - steps + 0.5, 0.0, 1.0) / (2.0 * along);
            if (isOwn || ends.z == ends.y) walk = followed(walk, other, along);
        }
        float shown = isOwn ? (1.0 - hides) * clamp(ownSpeed - steps + 0.5, 0.0, 1.0) : 0.0;
        float covers = isOwn ? 0.0 : hides * spent;
        under += shown * c;
        weight += shown;
        over += covers * c;
        cover += covers;
        Walk next = opposite;
        opposite = walk;
        walk = next;
    }
    store(p, ends.z == 0 ? own : under * (max(1.0 - cover, 0.0) / weight) + over / max(cover, 1.0));
}
