// Blurs each pixel along the velocity that the camera gave it.
#version 450
#include "kernel.glsl"
#include "rows.glsl"
#include "camera.glsl"

layout(constant_id = 1) const int TAPS = 16;
layout(binding = 2) uniform sampler2D depth; // at the picture's size
layout(push_constant) uniform Parameters {
    mat3 reprojection;
    vec3 parallax;
    float orthographic;
    float shutter;
    float maxLength; // in pixels
};

void shade(ivec2 p) {
    vec2 velocity = cameraMotion(p, pixel(depth, p).r, reprojection, parallax, orthographic != 0.0) * -shutter;
    velocity *= min(maxLength / max(length(velocity), 1e-9), 1.0);
    vec4 sum = vec4(0);
    LOOPED (int i = 0; i < TAPS; i++)
        sum += bilinear(source, offsetBy(TexelPos(p, vec2(0)), velocity * ((float(i) + 0.5) / float(TAPS) - 0.5)));
    store(p, sum / float(TAPS));
}
