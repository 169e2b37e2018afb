// A cumulative histogram of luma. A group counts its pixels in shared memory, and
// then adds to the picture's sums once for each level.
#version 450
#define VKFX_OWN_MAIN
#include "vkfx.glsl"
#include "levels.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 2) buffer Counts { uint upTo[LEVELS]; };

const int INVOCATIONS = 16 * 8, BLOCK = 8; // an invocation counts BLOCK x BLOCK pixels
shared uint counted[LEVELS];

void main() {
    int own = int(gl_LocalInvocationIndex);
    for (int level = own; level < LEVELS; level += INVOCATIONS) counted[level] = 0u;
    barrier();
    for (int y = 0; y < BLOCK; y++) for (int x = 0; x < BLOCK; x++) {
        ivec2 p = (ivec2(gl_WorkGroupID.xy) * BLOCK + ivec2(x, y)) * ivec2(gl_WorkGroupSize.xy) + ivec2(gl_LocalInvocationID.xy);
        if (all(lessThan(p, pictureSize()))) atomicAdd(counted[levelOf(pixel(p).rgb)], 1u);
    }
    barrier();
    for (int level = own; level < LEVELS; level += INVOCATIONS) {
        uint sum = 0u;
        for (int below = 0; below <= level; below++) sum += counted[below];
        atomicAdd(upTo[level], sum);
    }
}
