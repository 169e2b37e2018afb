// Runs an operation that takes straight colour on a premultiplied pixel, and keeps its emission.
#version 450
#include "operation.glsl"
#include "emissive.glsl"

// The linker makes this the operation.
vec4 fused(const vec4 c, const ivec2 p) { return c; }

vec4 mapPixel(vec4 c, ivec2 p) {
    float w = weightOf(c), additive = w - c.a;
    vec4 result = inRange(fused(vec4(min(c.rgb * (w > 1e-20 ? 1.0 / w : 0.0), LARGEST), c.a), p));
    float a = min(result.a, 1.0);
    vec3 light = result.rgb * (a + additive);
    // What the operation makes of black belongs only where there is coverage.
    if (additive > 0.0) light -= additive * inRange(fused(vec4(0, 0, 0, c.a), p)).rgb;
    return vec4(clamp(light, 0.0, LARGEST), a);
}
