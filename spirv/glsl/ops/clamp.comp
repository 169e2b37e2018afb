// Clamps a colour to the range of an effect.
#version 450
#include "operation.glsl"

layout(constant_id = 0) const bool MAY_BE_NAN = true;
layout(constant_id = 1) const bool COVERAGE = true; // else alpha is data
layout(constant_id = 2) const bool OPAQUE = false;  // alpha is 1, so the driver can drop its arithmetic
layout(constant_id = 3) const bool SIGNED = false;  // negative colour is kept

vec4 mapPixel(vec4 c, ivec2 p) {
    if (MAY_BE_NAN) c = SIGNED ? inSignedRange(c) : inRange(c);
    else c = clamp(c, vec4(vec3(SIGNED ? -LARGEST : 0.0), 0), vec4(LARGEST));
    return vec4(c.rgb, OPAQUE ? 1.0 : COVERAGE ? min(c.a, 1.0) : c.a);
}
