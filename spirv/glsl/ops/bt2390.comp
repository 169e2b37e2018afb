// Tone-maps a picture's peak down to a display's, by BT.2390's spline on the brightest channel.
#version 450
#include "operation.glsl"
#include "pq.glsl"

layout(push_constant) uniform Parameters {
    float unit;          // linear 1, as a share of 10,000 nits
    float peak, display; // as PQ signals, of which the first is no lower
    float knee;          // the light below which nothing changes
    float gain;
};

vec4 mapPixel(vec4 c, ivec2 p) {
    float n = brightest(c.rgb) * unit, scale = gain;
    if (n > knee) {
        float below = max(peak - pqSignal(n), 0.0), room = peak - display;
        scale *= pqLight(display - below * below * (room > 0.0 ? 0.25 / room : 0.0)) / n;
    }
    return vec4(min(c.rgb * scale, LARGEST), c.a);
}
