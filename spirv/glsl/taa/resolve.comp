// The TAA resolve. A pixel of the result is the running mean of the jittered samples that fall in it. Its history is
// reprojected, and clamped to the 3x3 samples around it in YCoCg unless a lock holds it. An invocation walks down a
// strip of one column.
#version 450
#include "history.glsl"
#include "axis.glsl"

layout(constant_id = 1) const bool DEPTH = false;
layout(constant_id = 2) const bool HALVES = true; // whether the history holds half floats
layout(constant_id = 3) const bool FILTERED = false; // whether a bilinear sample of it is one load
// Whether rows of samples stay in registers for the next. That saves a software device two thirds of its loads, but
// leaves a GPU too few waves.
layout(constant_id = 5) const bool CARRY = false;
layout(binding = 6) uniform sampler2D depth;
layout(binding = 7) uniform sampler2D changes;
layout(binding = 8) readonly buffer Votes { uint changed, voters; };
layout(binding = 9, rgba16f) writeonly uniform image2D nextHistory;
layout(binding = 10, rgba16f) writeonly uniform image2D nextStates;
layout(push_constant) uniform Parameters {
    vec2 jitter;
    float drift;     // what 1 / weight gains for each unit of blur that reprojection adds
    float maxWeight;
    float lockDecay; // in a frame
    float kept;      // 0 if there is no history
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

// How far a sample lies outside the range of the two beside it.
vec4 ridgeOf(vec4 before, vec4 own, vec4 after) { return max(own - max(before, after), min(before, after) - own); }

// Three samples of a row. All but own are in YCoCg.
struct Row {
    vec4 own, middle, low, high, interpolated, ridge;
    vec3 front;
};

// The weights of a quadratic through three samples, at an offset from the second.
vec3 quadratic(float t) { return vec3(t * (t - 0.5), 1.0 - 2.0 * t * t, t * (t + 0.5)); }

Row rowAt(ivec2 p, vec3 weights) {
    const ivec2 right = ivec2(1, 0);
    vec4 own = pixel(p), a = toYCoCg(pixel(p - right)), b = toYCoCg(own), c = toYCoCg(pixel(p + right));
    return Row(own, b, min(min(a, b), c), max(max(a, b), c), mat3x4(a, b, c) * weights, ridgeOf(a, b, c),
        closest(closest(candidate(p), candidate(p - right)), candidate(p + right)));
}

// Catmull-Rom, less its four corners, which weigh almost nothing. That leaves five taps in a cross. Beside a much
// brighter light it may not fall below the least of them, or it would ring black.
vec4 sampleHistory(TexelPos at) {
    vec2 t = at.fraction, s = 1.0 - t;
    if (t == vec2(0)) return pixel(history, at.texel);
    vec2 before = -0.5 * t * s * s, after = -0.5 * s * t * t, outer = before + after, inner = 1.0 - outer;
    vec2 between = (1.0 + s * s * (1.5 * s - 2.5)) / inner;
    vec4 middle = bilinear(history, TexelPos(at.texel, between)), sum = inner.x * inner.y * middle, least = middle, most = middle;
    UNROLLED (int i = 0; i < 4; i++) {
        int axis = i & 1;
        ivec2 along = ivec2(1 - axis, axis), first = at.texel + along * (i < 2 ? -1 : 2);
        vec4 tap = FILTERED ? bilinear(history, TexelPos(first, between * vec2(along.yx)))
            : mix(pixel(history, first), pixel(history, first + along.yx), between[1 - axis]);
        sum += (i < 2 ? before : after)[axis] * inner[1 - axis] * tap;
        least = min(least, tap);
        most = max(most, tap);
    }
    return max(sum / (1.0 - outer.x * outer.y), clamp(0.5 * most - least, vec4(0), least));
}

// 1 where the history shows something that has moved away. A different previous velocity may only mean that
// this surface changed speed, so it counts only if the pixels just behind it moved as this one does.
float disocclusion(vec2 velocity, vec2 before, ivec2 previous, float scale) {
    vec2 difference = before - velocity;
    float distance = length(difference);
    if (distance <= 0.5) return 0.0;
    vec2 behind = pixel(states, previous + ROUNDED(difference * (1.0 + 1.503 * scale / distance))).xy;
    return clamp(2.0 * (distance - length(behind - velocity)) - 1.0, 0.0, 1.0);
}

void main() {
    ivec2 size = pictureSize(), renderSize = sizeOf(source), historySize = sizeOf(history);
    vec2 scale = vec2(size) / vec2(renderSize), toHistory = vec2(historySize) / vec2(renderSize);
    // At the render's own size, each pixel has the one sample that is in it.
    float enlarges = size == renderSize ? 0.0 : 1.0, least = min(scale.x, scale.y);
    float everywhere = float(changed) / max(float(voters), 1024.0), lockLoss = lockDecay, trust = kept;
    vec2 shift = -jitter * enlarges;
    float gain = drift, heaviest = maxWeight;

    int x = ownLine(), y = groupAlong() * strip, end = min(y + strip, size.y);
    TexelPos at = offsetBy(texelPosOf(ivec2(x, y), size, renderSize), shift);
    ivec2 nearest = nearestTexel(at);
    float left = at.fraction.x + float(at.texel.x - nearest.x);
    vec3 across = quadratic(left);
    Row above = rowAt(nearest - ivec2(0, 1), across), here = rowAt(nearest, across);
    REPEATED {
        if (!CARRY) {
            above = rowAt(nearest - ivec2(0, 1), across);
            here = rowAt(nearest, across);
        }
        Row below = rowAt(nearest + ivec2(0, 1), across);
        vec2 velocity = closest(closest(here.front, above.front), below.front).yz;
        if (DEPTH) velocity = pixel(motion, ROUNDED(velocity)).xy;
        velocity *= toHistory;

        vec4 low = min(min(above.low, here.low), below.low), high = max(max(above.high, here.high), below.high);
        vec4 relative = vec4(vec3(1.0 / (high.x + 1e-4)), 1), margin = 0.1 * least * (high - low);
        float contrast = largest((high - low) * relative);
        float ridge = largest(max(here.ridge, ridgeOf(above.middle, here.middle, below.middle)) * relative);
        float thin = ramp(0.03, 0.1, ridge - 0.3 * contrast);
        float change = max(pixel(changes, max(nearest, 0) / TILE).r, 1.5 * everywhere), reacts = reactiveAt(nearest);
        float distrust = 0.08 * least * least * reacts * reacts / (1.00001 - reacts);

        // Each row of samples is the nearest to one row of the result, or to a few.
        int row = nearest.y;
        REPEATED {
            ivec2 p = ivec2(x, y);
            vec2 offset = vec2(left, at.fraction.y + float(at.texel.y - row));
            TexelPos previous = offsetBy(texelPosOf(p, size, historySize), velocity);
            ivec2 was = nearestTexel(previous);
            vec4 state = pixel(states, was), old = toYCoCg(sampleHistory(previous));

            // History goes where it is uncovered, where the scene has changed, and where something reactive has left.
            float valid = inHistory(was) ? trust * (1.0 - disocclusion(velocity, state.xy, was, least)) : 0.0;
            valid *= ramp(0.6, 0.35, change) * ramp(0.3, 0.0, -state.w - reacts);
            float lock = max(state.w, 0.0) * valid * ramp(0.4, 0.2, change) * (1.0 - reacts);
            vec4 excess = (old - clamp(old, low - margin, high + margin)) * ramp(1.1, 1.0, lock);
            float wrong = 0.5 * largest(abs(excess) * relative) / (contrast + 0.05);

            // As in a Kalman filter, all that makes the history less certain adds to 1 / weight.
            float blur = dot(previous.fraction, 1.0 - previous.fraction), weight = state.z * valid;
            weight = min(weight / (1.0 + weight * (gain * blur + wrong * wrong + distrust)), heaviest);

            // The sample counts if it falls in this pixel. Its neighbours fill in where few have, and in motion.
            vec2 inside = clamp(1.75 - 2.5 * abs(offset) * scale, 0.0, 1.0);
            float share = mix(1.0, inside.x * inside.y, enlarges), fill = enlarges * (0.2 * ramp(1.0, 0.0, weight) + 0.15 * blur);
            vec4 filled = mat3x4(above.interpolated, here.interpolated, below.interpolated) * quadratic(offset.y);
            vec3 shares = vec3(weight, fill, share) / (weight + fill + share);
            vec4 c = fromYCoCg((old - excess) * shares.x + clamp(filled, low, high) * shares.y) + here.own * shares.z;
            c = clamp(c, 0.0, LARGEST);

            // A thin sample arms the lock, and a second within a cycle sets it, so a passing spark leaves no trail.
            lock = max(lock - lockLoss, thin * (1.0 + ramp(0.0, 0.1, lock)));
            store(p, c);
            if (all(lessThan(p, size))) {
                imageStore(nextHistory, p, HALVES ? nearestHalf(c) : c);
                imageStore(nextStates, p, vec4(velocity * vec2(size) / vec2(historySize), weight + share + 0.5 * fill,
                    mix(lock, -reacts, ramp(0.0, 0.05, reacts))));
            }
            at = offsetBy(texelPosOf(ivec2(x, ++y), size, renderSize), shift);
        } while (y < end && nearestTexel(at).y == row);
        nearest.y++;
        above = here;
        here = below;
    } while (y < end);
}
