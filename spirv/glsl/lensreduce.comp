// Parts each block of f by f pixels into the two layers. Sharp pixels all but drop out of the far
// one, which keeps them from bleeding into the blur. Near colour is multiplied by its share.
#version 450
#include "lens.glsl"
#include "rows.glsl"

layout(binding = 2) uniform sampler2D depth;
layout(binding = 3, rg32f) writeonly uniform image2D farDiscs;
layout(binding = 4, rgba16f) writeonly uniform image2D nearColors;
layout(binding = 5, rg32f) writeonly uniform image2D nearDiscs;

void shade(ivec2 p) {
    int side = ROUNDED(f), x = 0, y = 0;
    vec4 far = vec4(0), near = vec4(0), discs = vec4(0);
    REPEATED {
        ivec2 q = p * side + ivec2(x, y);
        vec4 c = pixel(q);
        float circle = circleOf(pixel(depth, q).r), before = nearness(circle), behind = max((1.0 - before) * max(blurred(circle), 1e-5), 1e-12);
        far += behind * c;
        near += before * c;
        discs += vec4(behind * circle, behind, -before * circle, before);
        y += int(x == side - 1);
        x = x == side - 1 ? 0 : x + 1;
    } while (y < side);
    float share = 1.0 / (f * f);
    store(p, far / discs.y);
    if (all(lessThan(p, pictureSize()))) {
        imageStore(farDiscs, p, vec4(discs.x / discs.y, discs.y * share, 0, 1));
        imageStore(nearColors, p, near * share);
        imageStore(nearDiscs, p, vec4(discs.z / max(discs.w, 1e-20), discs.w * share, 0, 1));
    }
}
