// Downsamples both axes in one dispatch, for GPUs. Each invocation walks down one of the
// source's columns into shared memory, from which the group then makes its outputs.
#version 450
#include "kernel.glsl"

layout(constant_id = 1) const int WIDTH = 2;
layout(constant_id = 2) const int COLUMNS = 128; // the group's size
layout(constant_id = 3) const int ROWS = 8;
layout(constant_id = 4) const int WORDS = 2;
layout(push_constant) uniform Parameters {
    int outputs; // across a group, whose splines lie within its columns
};

const int PLANE = ROWS * COLUMNS, BLOCK = 1;
#include "shared.glsl"
#include "downsample.glsl"

ivec2 origin = ivec2(gl_WorkGroupID.xy) * ivec2(outputs, ROWS);
Line across = lineOf(WIDTH, sizeOf(source).x, pictureSize().x);
int own = int(gl_LocalInvocationID.x), left = firstTexel(across, origin.x);

void loadTexels(int y) { loaded[0] = pixel(ivec2(left + own, y)); }
void emit(int y, int line, vec4 c) { put((y - origin.y) * COLUMNS + own, c); }

void main() {
    int rows = min(ROWS, pictureSize().y - origin.y);
    downsampleLines(lineOf(WIDTH, sizeOf(source).y, pictureSize().y), origin.y, origin.y + rows);
    barrier();

    LOOPED (int job = own; job < outputs * rows; job += COLUMNS) {
        int row = job / outputs, x = origin.x + job - row * outputs, last = firstTexel(across, x + WIDTH);
        vec4 sum = vec4(0);
        float area = 0.0;
        LOOPED (int texel = firstTexel(across, x); texel <= last; texel++) {
            float next = areaBefore(WIDTH, offsetOf(across, texel + 1, x));
            sum += (next - area) * get(row * COLUMNS + texel - left);
            area = next;
        }
        store(ivec2(x, origin.y + row), sum);
    }
}
