// Blurs the near field, and finds its coverage.
#version 450
#include "coc.glsl"
#include "rows.glsl"

layout(binding = 2) uniform sampler2D cocs;
layout(binding = 3) uniform sampler2D dilatedCoC;
layout(binding = 4, r32f) writeonly uniform image2D nearCoverage;

// A disc's texels sum to a little more or less than its area.
const float OPAQUE = 0.995 * 3.14159265;

void shade(ivec2 at) {
    ivec2 p = ivec2(at.x, at.y * ROWS);
    float maxRadius = pixel(dilatedCoC, p >> 3).r, totals[ROWS];
    vec4 sums[ROWS];
    UNROLLED (int i = 0; i < ROWS; i++) sums[i] = vec4(totals[i] = 0.0);
    FOR_EACH_TAP(maxRadius) {
        vec2 d = pixel(cocs, p + ivec2(x, y)).rg;
        vec4 c = pixel(p + ivec2(x, y));
        float radius = max(d.x, 0.5), inverse = 1.0 / radius;
        UNROLLED (int i = 0; i < ROWS; i++) {
            float weight = discWeight(radius, inverse, squaredLength(x, y - i));
            sums[i] += weight * c;
            totals[i] += weight * d.y;
        }
    }
    float opaque = OPAQUE * perAspect; // a disc holds fewer texels if they are wider
    UNROLLED (int i = 0; i < ROWS; i++) {
        store(p + ivec2(0, i), sums[i] / max(totals[i], opaque));
        STORE_TO(nearCoverage, p + ivec2(0, i), vec4(min(totals[i] / opaque, 1.0)));
    }
}
