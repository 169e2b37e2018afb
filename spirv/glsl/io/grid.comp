// A dummy for the target of a kernel that stores no picture, but asks for its size.
#version 450

layout(push_constant) uniform Parameters {
    ivec2 size;
};

ivec2 extent() { return size; }

void main() {}
