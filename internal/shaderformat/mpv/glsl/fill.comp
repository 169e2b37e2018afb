// A TEXTURE, from its texels in rows.
#version 450
#include "vkfx.glsl"

layout(binding = 2) readonly buffer Texels { vec4 texels[]; };

vec4 effect(ivec2 p) {
    p = min(p, pictureSize() - 1);
    return texels[p.y * pictureSize().x + p.x];
}
