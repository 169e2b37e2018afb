// Shrinks one axis. Each invocation walks a strip of one line.
#version 450
#include "kernel.glsl"
#include "axis.glsl"
#include "shrinking.glsl"

layout(constant_id = 1) const int WIDTH = 2;
layout(push_constant) uniform Parameters {
    int strip; // in outputs
};

vec4 walkedTexel(int along) { return pixel(onLine(along, ownLine())); }
void walked(int j, vec4 c) { store(onLine(j, ownLine()), c); }

void main() {
    int first = groupAlong() * strip;
    walk(lineOf(WIDTH, sizeOf(source)[AXIS], lineLength()), first, min(first + strip, lineLength()));
}
