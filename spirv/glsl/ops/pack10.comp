// The four bytes of an A2B10G10R10 pixel, or of an A2R10G10B10 one.
#version 450
#include "operation.glsl"

layout(constant_id = 0) const bool VARIANT = false; // red and blue change places

vec4 mapPixel(vec4 c, ivec2 p) {
    ivec4 v = ROUNDED(clamp(VARIANT ? c.bgra : c, 0.0, 1.0) * vec4(1023, 1023, 1023, 3));
    return bytesOf(v.r | v.g << 10 | v.b << 20 | v.a << 30);
}
