// A plane of chroma after a move that takes its samples off the new picture's chroma sites: by an odd number of
// pixels, by a quarter turn of 4:2:2, or out of step with the fields. Each is a tent filter of the old ones.
#version 450
#include "kernel.glsl"
#include "rows.glsl"
#include "mapping.glsl"

layout(constant_id = 1) const bool UNCOVERS = false; // else the edge is repeated
layout(constant_id = 3) const int WIDTH_X = 1;       // 2 along an axis that is being halved
layout(constant_id = 4) const int WIDTH_Y = 1;
layout(push_constant) uniform Parameters {
    vec2 origin, right, down; // of the new samples, among the old ones
    int swapsFields;
    vec4 background;
};

void shade(ivec2 p) {
    vec2 place = origin + float(p.x) * right + float(p.y) * down;
    int field = p.y + swapsFields & 1;
    if (FIELDS) place.y = (place.y - float(field)) * 0.5;
    ivec2 first = ROUNDED(floor(place)), size = sizeOf(source);
    vec4 sum = vec4(0);
    UNROLLED (int i = 0; i < 4 * WIDTH_X * WIDTH_Y; i++) {
        ivec2 q = first + ivec2(i % (2 * WIDTH_X) + 1 - WIDTH_X, i / (2 * WIDTH_X) + 1 - WIDTH_Y);
        vec2 w = max(1.0 - abs(vec2(q) - place) / vec2(WIDTH_X, WIDTH_Y), 0.0) / vec2(WIDTH_X, WIDTH_Y);
        bool outside = UNCOVERS && any(greaterThanEqual(uvec2(q.x, FIELDS ? 2 * q.y + field : q.y), uvec2(size)));
        if (FIELDS) q.y = rowOfField(q.y, field, size.y);
        sum += w.x * w.y * mix(pixel(q), background, bvec4(outside));
    }
    store(p, sum);
}
