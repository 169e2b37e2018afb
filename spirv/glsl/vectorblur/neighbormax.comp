// For each tile, the two directions along which other things pass over it: the largest velocity that reaches
// it, and the one that reaches furthest across that. Where everything moves together there are none.
#version 450
#include "velocity.glsl"

layout(binding = 2) readonly buffer Fastest { uint fastestInFrame; };

// The pixels between two tiles that are so far apart.
vec2 gapOf(ivec2 offset) { return vec2(max((abs(offset) - 1) * side, 0)); }

bool reaches(vec2 velocity, ivec2 offset) {
    return all(lessThanEqual(gapOf(offset), abs(velocity)))
        && abs(cross2(vec2(offset), velocity)) <= (abs(velocity.x) + abs(velocity.y)) * 1.01;
}

void shade(ivec2 p) {
    int reach = ROUNDED(ceil(uintBitsToFloat(fastestInFrame) * 1.01 / float(side)));
    ivec2 from = max(p - reach, 0), to = min(p + reach, pictureSize() - 1);
    vec3 own = pixel(p).xyz;
    vec2 first = vec2(0), second = vec2(0);
    float differs = 0.0, furthest = 0.75;
    LOOPED (int y = from.y; y <= to.y; y++) LOOPED (int x = from.x; x <= to.x; x++) {
        vec3 tile = pixel(ivec2(x, y)).xyz;
        ivec2 offset = ivec2(x, y) - p;
        if (reaches(tile.xy, offset) && exceeds(maxNorm(tile.xy), maxNorm(first))) first = tile.xy;
        if (maxNorm(gapOf(offset)) <= 1.01 * max(maxNorm(tile.xy), maxNorm(own.xy)))
            differs = max(differs, maxNorm(tile.xy - own.xy) + tile.z);
    }
    bool mixed = differs + own.z > tolerance(maxNorm(own.xy) - own.z) && maxNorm(first) > 0.5;
    vec2 way = first * inversesqrt(max(dot(first, first), 1e-12));
    LOOPED (int y = from.y; mixed && y <= to.y; y++) LOOPED (int x = from.x; x <= to.x; x++) {
        vec2 velocity = pixel(ivec2(x, y)).xy;
        float across = abs(cross2(velocity, way));
        if (reaches(velocity, ivec2(x, y) - p) && exceeds(across, furthest)) {
            second = velocity;
            furthest = across;
        }
    }
    store(p, mixed ? vec4(first, second) : vec4(0));
}
