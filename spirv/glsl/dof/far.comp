// Blurs the far field, and removes from it what the near field covers.
#version 450
#include "coc.glsl"
#include "rows.glsl"

layout(binding = 2) uniform sampler2D cocs;
layout(binding = 3) uniform sampler2D nearCoverage;

void shade(ivec2 at) {
    ivec2 p = ivec2(at.x, at.y * ROWS);
    vec4 sums[ROWS], radii, hidden, open, totals = vec4(0);
    float maxRadius = 0.0;
    UNROLLED (int i = 0; i < ROWS; i++) {
        float own = pixel(cocs, p + ivec2(0, i)).r;
        // A sharp texel takes its neighbours' blur, since upsampling will read it beside them.
        radii[i] = mix(f > 1.0 ? 1.5 : 0.5, max(abs(own), 0.5), blurAmount(own));
        hidden[i] = nearness(own);
        open[i] = 1.0 - pixel(nearCoverage, p + ivec2(0, i)).r;
        maxRadius = max(maxRadius, open[i] > 0.0 ? radii[i] : 0.0);
        sums[i] = vec4(0);
    }
    // What lies behind the near field is filled in from all that is visible around it, sharp or not.
    vec4 wider = 16.0 * hidden, gains = 1.0 + 1e5 * hidden * hidden;
    FOR_EACH_TAP(maxRadius) {
        vec2 d = pixel(cocs, p + ivec2(x, y)).rg;
        vec4 c = pixel(p + ivec2(x, y));
        float radius = max(abs(d.x), 0.5);
        UNROLLED (int i = 0; i < ROWS; i++) {
            float spread = min(radius + wider[i], radii[i]);
            float weight = min(d.y * gains[i], 1.0) * discWeight(spread, 1.0 / spread, squaredLength(x, y - i));
            sums[i] += weight * c;
            totals[i] += weight;
        }
    }
    UNROLLED (int i = 0; i < ROWS; i++) store(p + ivec2(0, i), sums[i] * (open[i] / max(totals[i], 1e-30)));
}
