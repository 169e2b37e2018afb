// Blurs the far layer, and takes from it what the near one hides.
#version 450
#include "lens.glsl"
#include "rows.glsl"

layout(binding = 2) uniform sampler2D discs;
layout(binding = 3) uniform sampler2D covers;

void shade(ivec2 at) {
    ivec2 p = ivec2(at.x, at.y * ROWS);
    vec4 sums[ROWS], radii, hidden, open, totals = vec4(0);
    float widest = 0.0;
    UNROLLED (int i = 0; i < ROWS; i++) {
        float own = pixel(discs, p + ivec2(0, i)).r;
        // A sharp texel takes its neighbours' blur, for the enlarging to find beside it.
        radii[i] = mix(f > 1.0 ? 1.5 : 0.5, max(abs(own), 0.5), blurred(own));
        hidden[i] = nearness(own);
        open[i] = 1.0 - pixel(covers, p + ivec2(0, i)).r;
        widest = max(widest, open[i] > 0.0 ? radii[i] : 0.0);
        sums[i] = vec4(0);
    }
    // What lies behind the near layer is guessed from all that shows about it, sharp or not.
    vec4 wider = 16.0 * hidden, gains = 1.0 + 1e5 * hidden * hidden;
    WITHIN(widest) {
        vec2 d = pixel(discs, p + ivec2(x, y)).rg;
        vec4 c = pixel(p + ivec2(x, y));
        float radius = max(abs(d.x), 0.5);
        UNROLLED (int i = 0; i < ROWS; i++) {
            float spread = min(radius + wider[i], radii[i]);
            float weight = min(d.y * gains[i], 1.0) * disc(spread, 1.0 / spread, squaredLength(x, y - i));
            sums[i] += weight * c;
            totals[i] += weight;
        }
    }
    UNROLLED (int i = 0; i < ROWS; i++) store(p + ivec2(0, i), sums[i] * (open[i] / max(totals[i], 1e-30)));
}
