// Deinterlaces a video's plane by quads, and keeps its samples for the next frame, in 16 bits each.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(binding = 2) readonly buffer Last { ivec2 lastQuads[]; };
layout(binding = 3) writeonly buffer Next { ivec2 nextQuads[]; };

vec4 previous(ivec2 p) {
    int width = sizeOf(source).x;
    ivec2 words = lastQuads[p.y * width + min(p.x, width - 1)];
    return vec4(words.xxyy >> ivec4(0, 16, 0, 16) & 0xffff) * (1.0 / 65536.0);
}

#include "field.glsl"

void remember(ivec2 p, vec4 quad) {
    ivec2 size = sizeOf(source);
    ivec4 codes = ROUNDED(min(quad * 65536.0, 65535.0));
    if (all(lessThan(p, size))) nextQuads[p.y * size.x + p.x] = codes.xz | codes.yw << 16;
}

void shade(ivec2 pair) {
    vec4 rows[7] = deinterlace(pair);
    remember(ivec2(pair.x, 2 * pair.y), keptField == 0 ? rows[2] : rows[3]);
    remember(ivec2(pair.x, 2 * pair.y + 1), keptField == 0 ? rows[3] : rows[4]);
}
