// Stores the pixel in a history, for the next frame.
#version 450
#include "operation.glsl"

layout(binding = 2, rgba32f) writeonly uniform image2D history;

vec4 mapPixel(vec4 c, ivec2 p) {
    imageStore(history, p, c);
    return c;
}
