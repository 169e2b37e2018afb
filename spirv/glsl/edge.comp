// Outlines from the luma's gradient. Each invocation walks down ROWS rows of
// COLUMNS columns, and keeps the lumas of the two rows above in registers.
#version 450
#include "kernel.glsl"

layout(constant_id = 0) const int COLUMNS = 1;
layout(constant_id = 1) const int ROWS = 1;
layout(constant_id = 2) const bool ROBERTS = false;
layout(push_constant) uniform Parameters {
    vec4 lineColor, backgroundColor;
    vec3 lumaWeights;
    float only;
    vec2 crossWeights; // the outer and the middle one
};

void main() {
    ivec2 origin = ivec2(gl_GlobalInvocationID.xy) * ivec2(COLUMNS, ROWS);
    vec4 line = lineColor, background = backgroundColor, k = vec4(lumaWeights, only);
    vec2 smoothing = crossWeights;

    float above[COLUMNS + 2], level[COLUMNS + 2], below[COLUMNS + 2];
    vec4 colors[COLUMNS + 2], next[COLUMNS + 2];
    UNROLLED (int i = 0; i < COLUMNS + 2; i++) { above[i] = level[i] = 0.0; colors[i] = vec4(0); }

    LOOPED (int row = -2; row < ROWS; row++) {
        int y = origin.y + row;
        UNROLLED (int i = 0; i < COLUMNS + 2; i++) {
            next[i] = pixel(ivec2(origin.x + i - 1, y + 1));
            below[i] = dot(next[i].rgb, k.xyz);
        }
        UNROLLED (int i = 1; i <= COLUMNS; i++) {
            float gx = smoothing.x * (above[i + 1] - above[i - 1] + (below[i + 1] - below[i - 1]))
                + smoothing.y * (level[i + 1] - level[i - 1]);
            float gy = smoothing.x * (below[i - 1] - above[i - 1] + (below[i + 1] - above[i + 1]))
                + smoothing.y * (below[i] - above[i]);
            if (ROBERTS) {
                gx = below[i + 1] - level[i];
                gy = below[i] - level[i + 1];
            }
            float plain = clamp(1.0 - abs(gx) - abs(gy), 0.0, 1.0);
            if (row >= 0) store(ivec2(origin.x + i - 1, y), mix(line, mix(colors[i], background, k.w), plain));
        }
        UNROLLED (int i = 0; i < COLUMNS + 2; i++) { above[i] = level[i]; level[i] = below[i]; colors[i] = next[i]; }
    }
}
