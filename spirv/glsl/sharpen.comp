// Contrast-adaptive sharpening over a pixel and its four neighbours: the nearer
// they come to black or white, the less is done, so nothing rings. arg(0) is the
// neighbours' greatest weight, below 1/4.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel.glsl"
#include "rows.glsl"

void shade(ivec2 p) {
    vec4 c = load(0, p), low = c, high = c, detail = vec4(0);
    UNROLLED (int i = 0; i < 4; i++) {
        vec4 near = load(0, p + (i < 2 ? ivec2(2 * i - 1, 0) : ivec2(0, 2 * i - 5)));
        low = min(low, near);
        high = max(high, near);
        detail += c - near;
    }
    vec4 weight = arg(0) * sqrt(clamp(min(low, 1.0 - high) / max(high, 1e-6), 0.0, 1.0));
    store(p, c + detail * weight / (1.0 - 4.0 * weight));
}
