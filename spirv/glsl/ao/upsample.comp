// Bilateral upsampling of half-resolution occlusion, from the texels that are nearest in depth.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(binding = 2) uniform sampler2D halfSize;

void shade(ivec2 p) {
    float depth = clamp(pixel(p).r, 1e-6, LARGEST_HALF);
    vec2 sum = vec2(0), t = 0.5 * vec2(p & 1);
    UNROLLED (int i = 0; i < 4; i++) {
        float share = (i % 2 == 0 ? 1.0 - t.x : t.x) * (i < 2 ? 1.0 - t.y : t.y);
        if (share > 0.0 && depth < LARGEST_HALF) {
            vec2 found = pixel(halfSize, (p >> 1) + ivec2(i & 1, i >> 1)).rg;
            float apart = found.y * depth - 1.0;
            sum += vec2(found.x, 1) * (share / (1e-4 + apart * apart));
        }
    }
    // A surface whose depth is not within a tenth of any of theirs fades to unoccluded.
    store(p, vec4(sum.x / max(sum.y, 100.0)));
}
