// Loading through hooks. A hook is a run of slots, each holding one per-pixel
// operation chosen by a specialization constant, so the driver compiles in only
// those that are used and a run of them costs no dispatch.

#include "numbers.glsl"
#include "packing.glsl"
#include "images.glsl"
#include "ops.glsl"

// A byte a slot: the operation, and in the top bit which operand it takes.
layout(constant_id = 110) const uint SLOTS0 = 0;
layout(constant_id = 111) const uint SLOTS1 = 0;
layout(constant_id = 112) const uint SLOTS2 = 0;
layout(constant_id = 113) const uint SLOTS3 = 0;
layout(constant_id = 114) const uint SLOTS4 = 0;
layout(constant_id = 115) const uint SLOTS5 = 0;
layout(constant_id = 116) const uint SLOTS6 = 0;
layout(constant_id = 117) const uint SLOTS7 = 0;

uint slot(int i) {
    uint word = i < 4 ? SLOTS0 : i < 8 ? SLOTS1 : i < 12 ? SLOTS2 : i < 16 ? SLOTS3
              : i < 20 ? SLOTS4 : i < 24 ? SLOTS5 : i < 28 ? SLOTS6 : SLOTS7;
    return word >> (8 * (i & 3)) & 0xffu;
}

vec4 runHook(int hook, vec4 c, ivec2 p, ivec2 grid) {
    int end = hookEnd(hook);
    UNROLLED (int i = hookEnd(hook - 1); i < end; i++) {
        uint s = slot(i);
        c = operate(s & 0x7fu, i * SLOT_VECTORS, 4 + int(s >> 7), c, p, grid);
    }
    return c;
}

// A source's texel, with reads outside it clamped to its edge.
vec4 load(int source, ivec2 p) {
    p = clamp(p, ivec2(0), sizeOf(source) - 1);
    return runHook(source, fetch(source, p), p, sizeOf(source));
}

// A hook acts on each texel before filtering, so the graph allows the sampler
// only where the hook is empty.
vec4 bilinear(int source, Place place) {
    if (isFiltered(source))
        return filtered(source, (vec2(place.texel) + place.fraction + 0.5) * (1.0 / vec2(sizeOf(source))));
    vec4 corners[4];
    UNROLLED (int i = 0; i < 4; i++) corners[i] = load(source, place.texel + ivec2(i & 1, i >> 1));
    return bilinearMix(corners, place.fraction);
}
