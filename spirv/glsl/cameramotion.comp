// Turns depth into motion vectors, by reprojection.
#version 450
#include "kernel.glsl"
#include "rows.glsl"
#include "camera.glsl"

layout(push_constant) uniform Parameters {
    mat3 reprojection;
    vec3 parallax;
    float orthographic;
};

void shade(ivec2 p) {
    vec2 motion = cameraMotion(p, pixel(p).r, reprojection, parallax, orthographic != 0.0);
    store(p, vec4(clamp(motion, -LARGEST_HALF, LARGEST_HALF), 0, 1));
}
