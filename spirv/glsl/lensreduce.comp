// The small picture's colours, or its circles. Sharp pixels all but drop out, which
// keeps them from bleeding into the blur.
#version 450
#include "lens.glsl"

layout(constant_id = 1) const bool CIRCLES = false;
layout(binding = 2) uniform sampler2D depth;

void shade(ivec2 p) {
    int side = int(f);
    ivec2 corner = placeAt((2 * p + 1) * sizeOf(depth) + (1 - side) * pictureSize(), 2 * pictureSize()).texel;
    vec4 sum = vec4(0);
    float total = 0.0;
    LOOPED (int y = 0; y < side; y++) LOOPED (int x = 0; x < side; x++) {
        ivec2 q = corner + ivec2(x, y);
        float circle = circleOf(pixel(depth, q).r), weight = max(blurred(circle), 1e-6);
        sum += weight * (CIRCLES ? vec4(circle) : pixel(q));
        total += weight;
    }
    store(p, sum / total);
}
