// For each tile, the two lines along which other things sweep over it: the longest arm that reaches
// it, and the one that reaches furthest across that. Where all moves together there are none.
#version 450
#include "streaks.glsl"

layout(binding = 2) readonly buffer Longest { uint longestOfAll; };

// The pixels between two tiles that are so far apart.
vec2 gapOf(ivec2 offset) { return vec2(max((abs(offset) - 1) * side, 0)); }

bool reaches(vec2 arm, ivec2 offset) {
    return all(lessThanEqual(gapOf(offset), abs(arm))) && abs(wedge(vec2(offset), arm)) <= (abs(arm.x) + abs(arm.y)) * 1.01;
}

void shade(ivec2 p) {
    int reach = ROUNDED(ceil(uintBitsToFloat(longestOfAll) * 1.01 / float(side)));
    ivec2 from = max(p - reach, 0), to = min(p + reach, pictureSize() - 1);
    vec3 own = pixel(p).xyz;
    vec2 first = vec2(0), second = vec2(0);
    float differs = 0.0, furthest = 0.75;
    LOOPED (int y = from.y; y <= to.y; y++) LOOPED (int x = from.x; x <= to.x; x++) {
        vec3 tile = pixel(ivec2(x, y)).xyz;
        ivec2 offset = ivec2(x, y) - p;
        if (reaches(tile.xy, offset) && exceeds(span(tile.xy), span(first))) first = tile.xy;
        if (span(gapOf(offset)) <= 1.01 * max(span(tile.xy), span(own.xy))) differs = max(differs, span(tile.xy - own.xy) + tile.z);
    }
    bool mixed = differs + own.z > slack(span(own.xy) - own.z) && span(first) > 0.5;
    vec2 way = first * inversesqrt(max(dot(first, first), 1e-12));
    LOOPED (int y = from.y; mixed && y <= to.y; y++) LOOPED (int x = from.x; x <= to.x; x++) {
        vec2 arm = pixel(ivec2(x, y)).xy;
        float across = abs(wedge(arm, way));
        if (reaches(arm, ivec2(x, y) - p) && exceeds(across, furthest)) {
            second = arm;
            furthest = across;
        }
    }
    store(p, mixed ? vec4(first, second) : vec4(0));
}
