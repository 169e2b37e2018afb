// The largest near CoC in each tile. With DILATE it reads those, and finds the largest that may reach each
// tile.
#version 450
#include "coc.glsl"
#include "rows.glsl"

layout(constant_id = 0) const bool DILATE = false;

void shade(ivec2 block) {
    const int SIDE = DILATE ? 5 : BLOCK;
    float maxRadius = 0.0;
    LOOPED (int i = 0; i < SIDE * SIDE; i++) {
        ivec2 at = ivec2(i % SIDE, i / SIDE), gap = abs(at - 2);
        float coc = pixel(DILATE ? block + at - 2 : block * BLOCK + at).r;
        maxRadius = max(maxRadius,
            !DILATE || coc > max(float(gap.x - 1) * aspect, float(gap.y - 1)) * float(BLOCK) ? coc : 0.0);
    }
    store(block, vec4(maxRadius));
}
