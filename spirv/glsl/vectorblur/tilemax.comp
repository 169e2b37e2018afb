// Finds the largest velocity in each tile: first down its columns, and then across those.
#version 450
#include "velocity.glsl"

layout(constant_id = 0) const bool HORIZONTAL = false;
layout(binding = 2) buffer Fastest { uint fastestInFrame; }; // a float's bits

void shade(ivec2 p) {
    vec2 best = vec2(0), least = vec2(1e9), most = vec2(-1e9);
    int i = 0;
    REPEATED {
        vec4 c = pixel(HORIZONTAL ? ivec2(p.x * side + i, p.y) : ivec2(p.x, p.y * side + i));
        vec3 velocity = HORIZONTAL ? c.xyz : vec3(velocityOf(c), 0);
        best = exceeds(maxNorm(velocity.xy), maxNorm(best)) ? velocity.xy : best;
        least = min(least, velocity.xy - velocity.z);
        most = max(most, velocity.xy + velocity.z);
    } while (++i < side);
    store(p, vec4(best, maxNorm(max(most - best, best - least)), 0));
    if (HORIZONTAL && best != vec2(0)) atomicMax(fastestInFrame, floatBitsToUint(maxNorm(best)));
}
