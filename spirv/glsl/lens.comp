// Depth of field, in seven stages that work on a picture f times smaller but for the
// last. A texel's circle is the radius that it blurs to, in small texels, and is
// negative before the plane in focus. What lies before that plane is one layer,
// spread over whatever is near it; the rest is another, in which a texel is never
// covered by one behind it. args(0) is the focus, the largest circle, and f.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const int STAGE = 0;
const int COLORS = 0;  // from the picture and its depth
const int CIRCLES = 1; // from the depth, given twice
const int FAR = 2;     // from colours and circles
const int COVER = 3;   // from nearby and circles: how much the near layer hides
const int NEAR = 4;    // from colours, circles, cover and nearby
const int COMBINE = 5; // from the picture, its depth, the far layer and cover
const int NEARBY = 6;  // from circles, given twice: the widest near one that may reach each block
const int BLOCK = 8;

float focus = args(0).x, largest = args(0).y, f = args(0).z;

float circleOf(float depth) { return largest * max(1.0 - focus / depth, -1.0); }

// 0 for a circle within one full-size pixel, and 1 for one that clearly is not.
float blurred(float circle) { return clamp(abs(circle) * f - 0.5, 0.0, 1.0); }
float nearness(float circle) { return clamp(-circle - 0.5, 0.0, 1.0); }

// What a disc that holds a unit of light gives a texel.
float disc(float radius, float distance) { return clamp(radius - distance + 0.5, 0.0, 1.0) / (3.14159265 * (radius * radius + 1.0 / 12.0)); }

// Sharp pixels all but drop out, which keeps them from bleeding into the blur.
vec4 reduce(ivec2 p) {
    int side = int(f);
    ivec2 corner = moved(placeOf(p, targetSize(), sizeOf(1)), vec2(1.0 - 0.5 * f)).texel;
    vec4 sum = vec4(0);
    float total = 0.0;
    LOOPED (int y = 0; y < side; y++) LOOPED (int x = 0; x < side; x++) {
        ivec2 q = corner + ivec2(x, y);
        float circle = circleOf(load(1, q).r), weight = max(blurred(circle), 1e-6);
        sum += weight * (STAGE == COLORS ? load(0, q) : vec4(circle));
        total += weight;
    }
    return sum / total;
}

vec4 gather(ivec2 p) {
    float own = load(1, p).r, cover = STAGE == NEAR ? load(2, p).r : 1.0;
    float nearby = cover > 0.0 ? load(STAGE == NEAR ? 3 : 0, p / BLOCK).r : 0.0;
    // A sharp texel takes its neighbours' blur, for the enlarging to find beside it.
    float radius = STAGE == FAR ? mix(1.5, max(abs(own), 0.5), blurred(own)) : nearby;
    int reach = ROUNDED(floor(radius + 0.499));
    vec4 sum = vec4(0);
    float total = 0.0;
    LOOPED (int y = -reach; y <= reach; y++) LOOPED (int x = -reach; x <= reach; x++) {
        float distance = length(vec2(x, y)), circle = load(1, p + ivec2(x, y)).r;
        float weight = STAGE != FAR ? nearness(circle) * disc(abs(circle), distance)
            : max(1.0 - nearness(circle), 1e-9) * max(blurred(circle), 1e-5) * disc(circle >= own || own < 0.0 ? radius : max(circle, 0.5), distance);
        if (STAGE != COVER) sum += weight * load(0, p + ivec2(x, y));
        total += weight;
    }
    return STAGE == COVER ? vec4(min(total, 1.0)) : sum * (cover / max(total, 1e-30));
}

float widestNearby(ivec2 block) {
    int reach = ROUNDED(ceil(largest));
    float widest = 0.0;
    LOOPED (int y = -reach; y < BLOCK + reach; y++) LOOPED (int x = -reach; x < BLOCK + reach; x++)
        widest = max(widest, -load(1, block * BLOCK + ivec2(x, y)).r);
    return widest;
}

// The near layer is added by the store hook.
vec4 combine(ivec2 p) {
    Place small = placeOf(p, targetSize(), sizeOf(2));
    float soft = smoothstep(0.5, f + 0.5, abs(circleOf(load(1, p).r)) * f);
    return (load(0, p) * (1.0 - soft) + bilinear(2, small) * soft) * (1.0 - bilinear(3, small).r);
}

void shade(ivec2 p) {
    store(p, STAGE <= CIRCLES ? reduce(p) : STAGE == COMBINE ? combine(p) : STAGE == NEARBY ? vec4(widestNearby(p)) : gather(p));
}
