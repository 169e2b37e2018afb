// From linear light to encoded values. It undoes decode.comp, for an emissive pixel too.
#version 450
#include "transfer.glsl"

vec4 mapPixel(vec4 c, ivec2 p) {
    if (!PREMULTIPLIED) return vec4(encoded(c.rgb), c.a);
    vec3 held = min(c.rgb, c.a * (TRANSFER < PQ ? vec3(1) : decoded(vec3(1)))), v = c.a * encoded(held / max(c.a, 1e-20));
    if (brightest(c.rgb - held) > 0.0) v = encoded(c.rgb - held + decoded(v));
    return vec4(v, c.a);
}
