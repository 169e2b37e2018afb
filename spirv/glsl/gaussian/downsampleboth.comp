// Both axes of downsample.comp in one dispatch, for GPUs. Each invocation reduces one source column to ROWS
// texels, so a group's loads are side by side. The group then reduces those rows from shared memory.
#version 450
#define VKFX_SIGNED
#include "kernel.glsl"

layout(push_constant) uniform Parameters {
    int factor;
    int outputs; // the columns that a group makes
};

const int COLUMNS = 128, ROWS = 8; // COLUMNS is the group's size

shared vec4 cache[ROWS * COLUMNS];

void main() {
    int own = int(gl_LocalInvocationID.x), f = factor;
    ivec2 first = ivec2(gl_WorkGroupID.xy) * ivec2(outputs, ROWS), corner = (first - 2) * f;
    float share = 1.0 / float(f);

    vec4 rising = vec4(0);
    LOOPED (int row = -1; row < ROWS; row++) {
        vec4 sum = vec4(0), ramp = vec4(0);
        int i = 0;
        REPEATED {
            vec4 c = pixel(corner + ivec2(own + 1, (row + 1) * f + i));
            sum += c;
            ramp += float(i) * c;
        } while (++i < f);
        ramp *= share;
        if (row >= 0) cache[row * COLUMNS + own] = (rising + sum - ramp) * share;
        rising = ramp;
    }
    barrier();

    LOOPED (int job = 0; job < outputs * ROWS; job += COLUMNS) {
        int row = (job + own) / outputs, column = job + own - row * outputs;
        int centre = min(row, ROWS - 1) * COLUMNS + (column + 1) * f - 1;
        vec4 sum = cache[centre];
        LOOPED (int d = 1; d < f; d++) sum += (1.0 - float(d) * share) * (cache[centre - d] + cache[centre + d]);
        if (row < ROWS) store(first + ivec2(column, row), sum * share);
    }
}
