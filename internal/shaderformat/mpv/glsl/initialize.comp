// Copies the data of a BUFFER or a TEXTURE to its place in the storage buffer, a vector for each invocation.
#version 450
layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Data { uvec4 data[]; };
layout(binding = 1) buffer Storage { uvec4 stored[]; };
layout(push_constant) uniform Parameters {
    uint first, count, row;
};

void main() {
    uint i = gl_GlobalInvocationID.y * row + gl_GlobalInvocationID.x;
    if (i < count) stored[first + i] = data[i];
}
