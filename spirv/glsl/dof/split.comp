// Downsamples each block of f by f pixels into the far and near fields. Sharp pixels get almost no weight in
// the far field, so they do not bleed into the blur. Near colour is premultiplied by its coverage.
#version 450
#include "coc.glsl"
#include "rows.glsl"

layout(binding = 2) uniform sampler2D depth;
layout(binding = 3, rg32f) writeonly uniform image2D farCoC;
layout(binding = 4, rgba16f) writeonly uniform image2D nearColors;
layout(binding = 5, rg32f) writeonly uniform image2D nearCoC;

void shade(ivec2 p) {
    int side = ROUNDED(f), x = 0, y = 0;
    vec4 far = vec4(0), near = vec4(0), cocs = vec4(0);
    REPEATED {
        ivec2 q = p * side + ivec2(x, y);
        vec4 c = pixel(q);
        float coc = cocOf(pixel(depth, q).r), before = nearness(coc);
        float behind = max((1.0 - before) * max(blurAmount(coc), 1e-5), 1e-12);
        far += behind * c;
        near += before * c;
        cocs += vec4(behind * coc, behind, -before * coc, before);
        y += int(x == side - 1);
        x = x == side - 1 ? 0 : x + 1;
    } while (y < side);
    float share = 1.0 / (f * f);
    store(p, far / cocs.y);
    if (all(lessThan(p, pictureSize()))) {
        imageStore(farCoC, p, vec4(cocs.x / cocs.y, cocs.y * share, 0, 1));
        imageStore(nearColors, p, near * share);
        imageStore(nearCoC, p, vec4(cocs.z / max(cocs.w, 1e-20), cocs.w * share, 0, 1));
    }
}
