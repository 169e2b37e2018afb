// Contrast-adaptive sharpening over a pixel and its four neighbours: the nearer
// they come to black or white, the less is done, so nothing rings.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(push_constant) uniform Parameters {
    float maxWeight; // the neighbours' greatest weight, below 1/4
};

void shade(ivec2 p) {
    vec4 c = pixel(p), low = c, high = c, detail = vec4(0);
    UNROLLED (int i = 0; i < 4; i++) {
        vec4 near = pixel(p + (i < 2 ? ivec2(2 * i - 1, 0) : ivec2(0, 2 * i - 5)));
        low = min(low, near);
        high = max(high, near);
        detail += c - near;
    }
    // Above white there is room again. A highlight's dark neighbours limit it more, or they would ring to black.
    vec4 inverse = 1.0 / max(high, 1e-6), room = min(mix(low, low * low * inverse, greaterThan(high, vec4(1))), abs(1.0 - high));
    vec4 weight = maxWeight * sqrt(clamp(room * inverse, 0.0, 1.0));
    store(p, c + detail * weight / (1.0 - 4.0 * weight));
}
