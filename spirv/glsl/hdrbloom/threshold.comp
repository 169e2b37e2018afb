// The bright pass: clamps fireflies, and keeps what is above a threshold with a soft knee.
#version 450
#include "operation.glsl"

layout(push_constant) uniform Parameters {
    float threshold, limit;
    float kneeStart, kneeWidth; // the start is not negative, so no pixel gives more light than it has
    float curvature;            // of the parabola across the knee
};

vec4 mapPixel(vec4 c, ivec2 p) {
    float peak = max(brightest(c.rgb), 1e-6), limited = min(peak, limit);
    float bend = clamp(limited - kneeStart, 0.0, kneeWidth);
    float kept = max(curvature * bend * bend, limited - threshold);
    // The limit dims colour, and leaves coverage alone.
    return vec4(c.rgb * (kept / peak), c.a * (kept / max(limited, 1e-6)));
}
