// Gathers motion into tiles: down their columns, and then across those.
#version 450
#include "streaks.glsl"

layout(constant_id = 0) const bool ACROSS = false;
layout(binding = 2) buffer Longest { uint longestOfAll; }; // a float's bits

void shade(ivec2 p) {
    vec2 best = vec2(0), least = vec2(1e9), most = vec2(-1e9);
    int i = 0;
    REPEATED {
        vec4 c = pixel(ACROSS ? ivec2(p.x * side + i, p.y) : ivec2(p.x, p.y * side + i));
        vec3 arm = ACROSS ? c.xyz : vec3(armOf(c), 0);
        best = exceeds(span(arm.xy), span(best)) ? arm.xy : best;
        least = min(least, arm.xy - arm.z);
        most = max(most, arm.xy + arm.z);
    } while (++i < side);
    store(p, vec4(best, span(max(most - best, best - least)), 0));
    if (ACROSS && best != vec2(0)) atomicMax(longestOfAll, floatBitsToUint(span(best)));
}
