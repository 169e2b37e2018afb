// Turns depth into the motion that the camera gave it.
#version 450
#include "kernel.glsl"
#include "rows.glsl"
#include "camera.glsl"

layout(push_constant) uniform Parameters {
    mat3 turn;
    vec3 shift;
};

void shade(ivec2 p) { store(p, vec4(clamp(cameraMotion(p, pixel(p).r, turn, shift), -LARGEST_HALF, LARGEST_HALF), 0, 1)); }
