// The widest near circle that may reach each block. The source is the circles.
#version 450
#include "lens.glsl"

void shade(ivec2 block) {
    int reach = ROUNDED(ceil(largest));
    float widest = 0.0;
    LOOPED (int y = -reach; y < BLOCK + reach; y++) LOOPED (int x = -reach; x < BLOCK + reach; x++)
        widest = max(widest, -pixel(block * BLOCK + ivec2(x, y)).r);
    store(block, vec4(widest));
}
