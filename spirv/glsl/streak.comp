// Smears each pixel along the way that the camera's motion moved it. Source 1 is
// depth, at the picture's size. A point at (x, y) in -1..1 and at depth d was at
// args(0) x + args(1) y + args(2) + args(3) / d in the last frame, as homogeneous
// x, y and w. args(4) is the shutter, and the longest smear in pixels.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 1) const int TAPS = 16;

void shade(ivec2 p) {
    vec2 size = vec2(targetSize()), now = (vec2(p) + 0.5) / size * 2.0 - 1.0;
    vec3 before = args(0).xyz * now.x + args(1).xyz * now.y + args(2).xyz + args(3).xyz / max(load(1, p).r, 1e-9);
    vec2 smear = (now - before.xy / max(before.z, 1e-3)) * size * (0.5 * args(4).x);
    smear *= min(args(4).y / max(length(smear), 1e-9), 1.0);
    vec4 sum = vec4(0);
    LOOPED (int i = 0; i < TAPS; i++) sum += bilinear(0, moved(Place(p, vec2(0)), smear * ((float(i) + 0.5) / float(TAPS) - 0.5)));
    store(p, sum / float(TAPS));
}
