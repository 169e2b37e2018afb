// Grading by a table that holds curves, a cube with red changing fastest, or both in
// that order. A colour times a scale plus a bias is its place among the entries.

#include "operation.glsl"

layout(binding = 2) readonly buffer Table { vec4 entries[]; };
layout(push_constant) uniform Parameters {
    vec3 curveScale;
    float curveSize;
    vec3 curveBias;
    float strength;
    vec3 cubeScale;
    float cubeSize;
    vec3 cubeBias;
};

// The entry at or before a place in a table, and how far past it the place is.
ivec3 entryBefore(vec3 place, float count, out vec3 past) {
    place = clamp(place, 0.0, count - 1.0);
    vec3 whole = min(floor(place), count - 2.0);
    past = place - whole;
    return ROUNDED(whole);
}

vec3 curves(vec3 c) {
    vec3 t;
    ivec3 at = entryBefore(c * curveScale + curveBias, curveSize, t);
    return mix(vec3(entries[at.r].r, entries[at.g].g, entries[at.b].b), vec3(entries[at.r + 1].r, entries[at.g + 1].g, entries[at.b + 1].b), t);
}

// Tetrahedral: from the cell's first corner to its last, along the axes in falling
// order of how far the place lies on each.
vec3 cube(vec3 c) {
    vec3 t;
    ivec3 cell = entryBefore(c * cubeScale + cubeBias, cubeSize, t);
    int g = ROUNDED(cubeSize), b = g * g, first = ROUNDED(curveSize) + cell.r + cell.g * g + cell.b * b, last = first + 1 + g + b;
    float most = max(max(t.r, t.g), t.b), least = min(min(t.r, t.g), t.b), middle = t.r + t.g + t.b - most - least;
    int second = first + (t.r == most ? 1 : t.g == most ? g : b), third = last - (t.b == least ? b : t.g == least ? g : 1);
    return (1.0 - most) * entries[first].rgb + (most - middle) * entries[second].rgb + (middle - least) * entries[third].rgb + least * entries[last].rgb;
}

vec4 graded(vec4 c, vec3 found) { return vec4(clamp(mix(c.rgb, found, strength), 0.0, LARGEST), c.a); }
