// Converts an emissive pixel to straight alpha for output. Its emission gets the alpha with which, encoded and
// composited over black, it looks the same.
#version 450
#include "transfer.glsl"

layout(constant_id = 3) const bool LINEAR = true;

vec4 mapPixel(vec4 c, ivec2 p) {
    float m = min(brightest(c.rgb), 1.0), w = max(m, c.a), a = w;
    if (LINEAR && m > c.a) a = mix(c.a, 1.0, encoded(vec3((m - c.a) / (1.0 - c.a))).r);
    return vec4(clamp(c.rgb * (w > 1e-20 ? 1.0 / w : 0.0), -LARGEST, LARGEST), a);
}
