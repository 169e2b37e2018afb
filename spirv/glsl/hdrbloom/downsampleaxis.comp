// Downsamples one axis. Each invocation walks a strip of one line.
#version 450
#include "kernel.glsl"
#include "axis.glsl"

layout(constant_id = 1) const int WIDTH = 2;
layout(push_constant) uniform Parameters {
    int strip; // in outputs
};

const int BLOCK = 1;
#include "downsample.glsl"

void loadTexels(int along) { loaded[0] = pixel(onLine(along, ownLine())); }
void emit(int j, int line, vec4 c) { store(onLine(j, ownLine()), c); }

void main() {
    int first = groupAlong() * strip;
    downsampleLines(lineOf(WIDTH, sizeOf(source)[AXIS], lineLength()), first, min(first + strip, lineLength()));
}
