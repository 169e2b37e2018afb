// The sharp picture and the far layer, less what the near layer hides.
#version 450
#include "lens.glsl"

layout(binding = 2) uniform sampler2D depth;
layout(binding = 3) uniform sampler2D far;
layout(binding = 4) uniform sampler2D covers;

void shade(ivec2 p) {
    Place small = placeOf(p, pictureSize(), sizeOf(far));
    float soft = smoothstep(0.5, f + 0.5, abs(circleOf(pixel(depth, p).r)) * f);
    store(p, (pixel(p) * (1.0 - soft) + bilinear(far, small) * soft) * (1.0 - bilinear(covers, small).r));
}
