// The bright pass: clamps fireflies, and keeps what is above a threshold with a soft knee.
#version 450
#include "operation.glsl"

layout(push_constant) uniform Parameters {
    float threshold;
    float knee; // on either side of the threshold
    float limit;
};

vec4 mapPixel(vec4 c, ivec2 p) {
    float peak = max(max(max(c.r, c.g), c.b), 1e-6);
    c.rgb *= min(limit / peak, 1.0);
    peak = max(min(peak, limit), 1e-6);
    float bend = clamp(peak - threshold + knee, 0.0, 2.0 * knee);
    return c * min(max(bend * bend / (4.0 * knee + 1e-9), peak - threshold) / peak, 1.0);
}
