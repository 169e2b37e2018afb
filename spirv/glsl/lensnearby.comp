// The widest near circle in each block, or given those, the widest that may reach each block.
#version 450
#include "lens.glsl"
#include "rows.glsl"

layout(constant_id = 0) const bool SPREADS = false;

void shade(ivec2 block) {
    const int SIDE = SPREADS ? 5 : BLOCK;
    float widest = 0.0;
    LOOPED (int i = 0; i < SIDE * SIDE; i++) {
        ivec2 at = ivec2(i % SIDE, i / SIDE), gap = abs(at - 2);
        float circle = pixel(SPREADS ? block + at - 2 : block * BLOCK + at).r;
        widest = max(widest, !SPREADS || circle > max(float(gap.x - 1) * aspect, float(gap.y - 1)) * float(BLOCK) ? circle : 0.0);
    }
    store(block, vec4(widest));
}
