// BT.2390's spline on the brightest channel, from a picture's peak down to a display's.
#include "pq.glsl"

// unit is linear 1, and knee the light below which nothing changes, as shares of 10,000 nits. peak and display are
// PQ signals, of which the first is no lower.
vec4 bt2390(vec4 c, float unit, float peak, float display, float knee, float gain) {
    float n = brightest(c.rgb) * unit, scale = gain;
    if (n > knee) {
        float below = max(peak - pqSignal(n), 0.0), room = peak - display;
        scale *= pqLight(display - below * below * (room > 0.0 ? 0.25 / room : 0.0)) / n;
    }
    return vec4(min(c.rgb * scale, LARGEST), c.a);
}
