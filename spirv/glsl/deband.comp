// Where four texels at a random distance are all within a threshold of a pixel, the area is a
// smooth ramp, and their mean is nearer to it than the pixel's rounded value.
#version 450
#include "kernel.glsl"
#include "rows.glsl"
#include "noise.glsl"

layout(constant_id = 1) const bool OPAQUE = true;
layout(push_constant) uniform Parameters {
    float threshold, radius;
    float dither; // from peak to peak, which lets the mean survive rounding
    float grain;  // likewise, for every pixel
    uvec2 seeds;
};

void shade(ivec2 p) {
    int bits = int(noiseBits(p, seeds) >> 2);
    vec3 random = vec3(ivec3(bits, bits >> 10, bits >> 20) & 1023) * (1.0 / 1023.0);
    ivec2 away = ROUNDED(random.xy * radius);
    vec4 c = pixel(p), sum = vec4(0), worst = vec4(0);
    UNROLLED (int i = 0; i < 4; i++) {
        vec4 change = pixel(p + away) - c;
        sum += change;
        worst = max(worst, abs(change));
        away = ivec2(-away.y, away.x);
    }
    // The share falls over a tenth of the threshold, so that rounding decides nothing.
    float share = clamp((1.05 * threshold - max(brightest(worst.rgb), worst.a)) / (0.1 * threshold + 1e-9), 0.0, 1.0);
    c += 0.25 * share * sum;
    store(p, vec4(c.rgb + (random.z - 0.5) * (share * dither + grain) * (OPAQUE ? 1.0 : c.a), c.a));
}
