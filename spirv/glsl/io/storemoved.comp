// Stores through a move. The new picture is at most twice the old one's size each way, so
// each old pixel also writes up to four pixels of background.
#version 450
#include "common.glsl"
#include "moving.glsl"
#define size oldSize
#include "store.glsl"

// The linker makes this the store to the new picture, which skips what lies outside.
void inner(const ivec2 p, const vec4 c) {}

void write(ivec2 p, vec4 c) {
    ivec2 d = (p - start) * (axes.xy + axes.zw);
    inner(axes.x != 0 ? d : d.yx, c);
    if (UNCOVERS) UNROLLED (int i = 0; i < 4; i++) {
        ivec2 uncovered = p + before * ivec2(i & 1, i >> 1);
        if (isIn(uncovered, after) && !isIn(oldPlace(uncovered), before)) inner(uncovered, fill);
    }
}
