// Grading by a buffer that holds a 1D table, a 3D one with red changing fastest, or both in that order. A
// colour times a scale plus a bias is its position among the entries.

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

// The entry at or before a position in a table, and how far past it the position is.
ivec3 entryBefore(vec3 pos, float count, out vec3 past) {
    pos = clamp(pos, 0.0, count - 1.0);
    vec3 whole = min(floor(pos), count - 2.0);
    past = pos - whole;
    return ROUNDED(whole);
}

vec3 lookUp1D(vec3 c) {
    vec3 t;
    ivec3 at = entryBefore(c * curveScale + curveBias, curveSize, t);
    return mix(vec3(entries[at.r].r, entries[at.g].g, entries[at.b].b),
        vec3(entries[at.r + 1].r, entries[at.g + 1].g, entries[at.b + 1].b), t);
}

// Tetrahedral interpolation: from the cell's first corner to its last, along the axes in falling order of the
// position's fraction on each.
vec3 lookUp3D(vec3 c) {
    vec3 t;
    ivec3 cell = entryBefore(c * cubeScale + cubeBias, cubeSize, t);
    int g = ROUNDED(cubeSize), b = g * g;
    int first = ROUNDED(curveSize) + cell.r + cell.g * g + cell.b * b, last = first + 1 + g + b;
    float high = max(max(t.r, t.g), t.b), low = min(min(t.r, t.g), t.b), middle = t.r + t.g + t.b - high - low;
    int second = first + (t.r == high ? 1 : t.g == high ? g : b), third = last - (t.b == low ? b : t.g == low ? g : 1);
    return (1.0 - high) * entries[first].rgb + (high - middle) * entries[second].rgb
        + (middle - low) * entries[third].rgb + low * entries[last].rgb;
}

vec4 graded(vec4 c, vec3 found) { return vec4(clamp(mix(c.rgb, found, strength), 0.0, LARGEST), c.a); }
