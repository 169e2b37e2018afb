// What all texel stores have in common. It defines write(). The linker calls
// the rest from a shader's seams.

layout(constant_id = 0) const bool BGRA = false;
#ifndef size
layout(push_constant) uniform Parameters {
    ivec2 size;
};
#endif

// A copy, since a software device would reload a uniform on every loop iteration.
ivec2 knownSize = size;

void write(ivec2 p, vec4 c);

// The linker makes this the per-pixel work that is fused into the store.
vec4 fused(const vec4 c, const ivec2 p) { return c; }

ivec2 extent() { return knownSize; }

void store(const ivec2 p, const vec4 color) {
    if (all(lessThan(uvec2(p), uvec2(knownSize)))) {
        vec4 c = fused(color, p);
        write(p, BGRA ? c.bgra : c);
    }
}

void main() {}
