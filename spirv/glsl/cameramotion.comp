// Turns depth into motion vectors, by reprojection.
#version 450
#include "kernel.glsl"
#include "rows.glsl"
#include "camera.glsl"

layout(push_constant) uniform Parameters {
    mat3 reprojection;
    vec3 parallax;
};

void shade(ivec2 p) {
    store(p, vec4(clamp(cameraMotion(p, pixel(p).r, reprojection, parallax), -LARGEST_HALF, LARGEST_HALF), 0, 1));
}
