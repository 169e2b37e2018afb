// Look-up tables. All of a graph's lie in one buffer.

layout(binding = 9) readonly buffer Tables { vec4 entries[]; };

// The entry at or before a place in a table, and how far past it the place is.
ivec3 entryBefore(vec3 place, float count, out vec3 past) {
    place = clamp(place, 0.0, count - 1.0);
    vec3 whole = min(floor(place), count - 2.0);
    past = place - whole;
    return ROUNDED(whole);
}

vec3 curves(int start, float count, vec3 place) {
    vec3 t;
    ivec3 at = start + entryBefore(place, count, t);
    return mix(vec3(entries[at.r].r, entries[at.g].g, entries[at.b].b), vec3(entries[at.r + 1].r, entries[at.g + 1].g, entries[at.b + 1].b), t);
}

// Tetrahedral: from the cell's first corner to its last, along the axes in falling
// order of how far the place lies on each.
vec3 cube(int start, float count, vec3 place) {
    vec3 t;
    ivec3 cell = entryBefore(place, count, t);
    int g = ROUNDED(count), b = g * g, first = start + cell.r + cell.g * g + cell.b * b, last = first + 1 + g + b;
    float most = max(max(t.r, t.g), t.b), least = min(min(t.r, t.g), t.b), middle = t.r + t.g + t.b - most - least;
    int second = first + (t.r == most ? 1 : t.g == most ? g : b), third = last - (t.b == least ? b : t.g == least ? g : 1);
    return (1.0 - most) * entries[first].rgb + (most - middle) * entries[second].rgb + (middle - least) * entries[third].rgb + least * entries[last].rgb;
}
