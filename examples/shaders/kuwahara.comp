// An oil-paint look, through shared memory: vkfx apply -e shader=kuwahara.comp IN OUT
//
// A pixel becomes the mean of the calmest of the four squares that have it as a
// corner. That reads each texel up to 100 times, so a group loads its tile once.
#version 450
#define VKFX_PREMULTIPLIED
#define VKFX_OWN_MAIN
#include "vkfx.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(push_constant) uniform Parameters {
    int radius; // default 4
};

const int MOST = 4;
const ivec2 TILE = ivec2(gl_WorkGroupSize.xy) + 2 * MOST;
shared vec4 tile[TILE.y][TILE.x];

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) - MOST;
    for (int i = int(gl_LocalInvocationIndex); i < TILE.x * TILE.y; i += 16 * 8)
        tile[i / TILE.x][i % TILE.x] = pixel(corner + ivec2(i % TILE.x, i / TILE.x));
    barrier();

    ivec2 own = ivec2(gl_LocalInvocationID.xy) + MOST;
    int side = clamp(radius, 0, MOST) + 1;
    vec4 calmest = vec4(0);
    float least = 1e38;
    for (int square = 0; square < 4; square++) {
        ivec2 way = 2 * ivec2(square & 1, square >> 1) - 1;
        vec4 mean = vec4(0), squares = vec4(0);
        for (int i = 0; i < side * side; i++) {
            vec4 c = tile[own.y + way.y * (i / side)][own.x + way.x * (i % side)];
            mean += c / float(side * side);
            squares += c * c / float(side * side);
        }
        float variance = dot(squares - mean * mean, vec4(1));
        if (variance < least) {
            least = variance;
            calmest = mean;
        }
    }
    store(ivec2(gl_GlobalInvocationID.xy), calmest);
}
