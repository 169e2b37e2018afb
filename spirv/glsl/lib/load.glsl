// What all texel loaders have in common. It declares the parameter size, and
// defines texel(). The linker calls the rest from a shader's seams.

// A copy, since a software device would reload a uniform on every loop iteration.
ivec2 knownSize = size;

vec4 texel(ivec2 p);

// The linker makes this the per-pixel work that is fused into the load.
vec4 fused(const vec4 c, const ivec2 p) { return c; }

ivec2 extent() { return knownSize; }
vec4 fetchInside(const ivec2 p) { return fused(texel(p), p); }
vec4 fetch(const ivec2 p) { return fetchInside(clamp(p, ivec2(0), knownSize - 1)); }

void main() {}
