// Lays another picture over this one. Both are premultiplied.
#version 450
#define VKFX_SIGNED
#include "operand.glsl"

layout(constant_id = 0) const bool PLACED = false; // else the other is stretched
layout(push_constant) uniform Parameters {
    float opacity;
    int mode; // normal, add, multiply or screen
    float underIsOpaque, overIsOpaque; // 1 where alpha is not coverage
    ivec2 corner;
};

vec4 mapPixel(vec4 c, ivec2 p) {
    vec4 under = vec4(c.rgb, mix(c.a, 1.0, underIsOpaque)), over = PLACED ? pixel(other, p - corner) : otherSignedAt(p);
    over = (PLACED && any(greaterThanEqual(uvec2(p - corner), uvec2(sizeOf(other)))) ? 0.0 : opacity)
        * vec4(over.rgb, mix(over.a, 1.0, overIsOpaque));
    vec3 hidden = mode == 0 ? under.rgb * over.a
                : mode == 1 ? vec3(0)
                : mode == 2 ? under.rgb * over.a + over.rgb * under.a - under.rgb * over.rgb
                : min(under.rgb, 1.0) * min(over.rgb, 1.0);
    return clamp(under + over - vec4(hidden, under.a * over.a), vec4(vec3(mode == 0 ? -LARGEST : 0.0), 0), vec4(LARGEST));
}
