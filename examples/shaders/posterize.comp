// A per-pixel effect, which costs no dispatch: vkfx apply -e shader=posterize.comp:levels=4 IN OUT
#version 450
#define VKFX_ENCODED
#include "vkfx.glsl"

layout(push_constant) uniform Parameters {
    int levels; // default 6
};

vec4 mapPixel(vec4 c, ivec2 p) {
    float steps = float(max(levels - 1, 1));
    return vec4(round(c.rgb * steps) / steps, c.a);
}
