// Counts the levels of red, green and blue in an 8-bit premultiplied picture. One workgroup does it all, from
// at most 256 x 256 samples, so the cost does not grow with the picture.
#version 450
layout(local_size_x = 128) in;

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1, rgba32f) writeonly uniform image2D counts; // a texel for each level

layout(push_constant) uniform Parameters {
    float coverage; // 0 where alpha is data
};

const int levels = 256, mostSamples = 256; // along an axis
const int invocations = int(gl_WorkGroupSize.x);

shared uint bins[3 * levels];

// Each sample lies at a place of its own in its cell, so that a fine pattern does not alias.
ivec2 scattered(int index, ivec2 cellSize) {
    uint hash = uint(index) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca6bu;
    return ivec2(hash >> 8 & 0xfffu, hash >> 20) % cellSize;
}

void main() {
    int self = int(gl_LocalInvocationIndex);
    for (int i = self; i < 3 * levels; i += invocations) bins[i] = 0u;
    barrier();

    ivec2 size = textureSize(picture, 0), grid = min(size, mostSamples);
    for (int i = self; i < grid.x * grid.y; i += invocations) {
        ivec2 cell = ivec2(i % grid.x, i / grid.x), from = cell * size / grid, to = (cell + 1) * size / grid;
        vec4 color = texelFetch(picture, from + scattered(i, to - from), 0);
        float alpha = coverage > 0.0 ? color.a : 1.0;
        if (alpha > 0.0) {
            ivec3 level = ivec3(clamp(color.rgb / alpha, 0.0, 1.0) * float(levels - 1) + 0.5);
            atomicAdd(bins[level.r], 1u);
            atomicAdd(bins[levels + level.g], 1u);
            atomicAdd(bins[2 * levels + level.b], 1u);
        }
    }
    barrier();
    for (int i = self; i < levels; i += invocations) {
        imageStore(counts, ivec2(i, 0), vec4(bins[i], bins[levels + i], bins[2 * levels + i], 1));
    }
}
