// As map.comp, for a packed source on a software device, where its reads are the
// cost. Each invocation takes a block of 8 pixels a step.
#version 450
#include "kernel.glsl"
#include "block.glsl"

layout(constant_id = 1) const int STEPS = 1;

void main() {
    int width = int(gl_WorkGroupSize.x), y = int(gl_GlobalInvocationID.y), last = (pictureSize().x - 1) / BLOCK;
    int first = int(gl_WorkGroupID.x) * width * STEPS;
    LOOPED (int at = first; at < min(first + width * STEPS, last + 1); at += width) {
        int block = at + int(gl_LocalInvocationID.x);
        vec4 pixels[BLOCK] = vkfx_fetchBlock(source, ivec2(min(block, last), y));
        UNROLLED (int i = 0; i < BLOCK; i++) store(ivec2(block * BLOCK + i, y), pixels[i]);
    }
}
