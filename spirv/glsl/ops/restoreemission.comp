// Multiplies by alpha, and adds back the emission that another picture lost when it was unpremultiplied.
#version 450
#include "operand.glsl"

vec4 mapPixel(vec4 c, ivec2 p) {
    vec4 before = otherAt(p);
    return vec4(min(c.rgb * c.a + max(before.rgb - before.a * LARGEST, 0.0), LARGEST), c.a);
}
