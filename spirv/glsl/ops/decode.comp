// From encoded values to linear light. Of an emissive pixel, the part up to alpha is converted as straight
// colour, and the emission as if it were opaque.
#version 450
#include "transfer.glsl"

vec4 mapPixel(vec4 c, ivec2 p) {
    if (!PREMULTIPLIED) return vec4(min(decoded(c.rgb), LARGEST), c.a);
    vec3 held = min(c.rgb, c.a), light = c.a * decoded(held / max(c.a, 1e-20));
    if (brightest(c.rgb) > c.a) light += decoded(c.rgb) - decoded(held);
    return vec4(clamp(light, 0.0, LARGEST), c.a);
}
