// Both axes of a plane's resize in one dispatch, by quads. An invocation owns one column of quads, and walks
// down a strip of it. Its weights across are the same in every row, and stay in registers. Each source row is
// filtered across once, into a window that slides down.
#version 450
#include "kernel.glsl"
#include "mapping.glsl"

layout(constant_id = 1) const int CHANNELS = 1;
layout(constant_id = 3) const int SPAN = 1; // the source quads that an output quad may depend on
layout(constant_id = 4) const int ROWS = 2; // likewise for rows; it is even
layout(constant_id = 6) const bool ENLARGES = false; // whether two output rows may need the same source rows
layout(push_constant) uniform Parameters {
    ivec3 originX, stepX, originY, stepY; // see linePosOf
    vec2 width;                           // of a lobe, in the source's texels
    int strip;                            // in output rows, of one field if there are two
};

const int TEXELS = 4 / CHANNELS, TAPS = SPAN * TEXELS;

float across[TEXELS * TAPS];

// Fills across for a column of quads, and returns the first source quad that it weighs.
int weighAcross(int column) {
    LinePos first = linePosOf(column * TEXELS, originX, stepX);
    int start = (first.texel + 1 + ROUNDED(floor(first.fraction - float(max(LOBES, 1)) * width.x))) * CHANNELS >> 2;
    UNROLLED (int o = 0; o < TEXELS; o++) {
        LinePos pos = linePosOf(column * TEXELS + o, originX, stepX);
        float offset = float(start * TEXELS - pos.texel) - pos.fraction, inverse = 1.0 / width.x, total = 0.0;
        UNROLLED (int t = 0; t < TAPS; t++) total += across[o * TAPS + t] = weightAt((offset + float(t)) * inverse);
        UNROLLED (int t = 0; t < TAPS; t++) across[o * TAPS + t] *= 1.0 / total;
    }
    return start;
}

vec4 filterAcross(int start, int y) {
    vec4 quads[SPAN], sum = vec4(0);
    UNROLLED (int q = 0; q < SPAN; q++) quads[q] = pixel(ivec2(start + q, y));
    UNROLLED (int t = 0; t < TAPS; t++) UNROLLED (int i = 0; i < 4; i++)
        sum[i] += across[i / CHANNELS * TAPS + t] * quads[t / TEXELS][t % TEXELS * CHANNELS + i % CHANNELS];
    return sum;
}

void main() {
    int column = int(gl_GlobalInvocationID.x), start = weighAcross(column);
    int fields = FIELDS ? 2 : 1, field = int(gl_WorkGroupID.y) % fields;
    int y = int(gl_WorkGroupID.y) / fields * fields * strip + field, end = min(y + fields * strip, pictureSize().y);
    ivec3 origin = originY, step = stepY;
    float inverse = 1.0 / width.y;

    vec4 window[ROWS];
    UNROLLED (int i = 0; i < ROWS; i++) window[i] = vec4(0);
    int newest = -0x40000000; // the source row at the window's end
    REPEATED {
        LinePos pos = linePosOf(y, origin, step);
        if (FIELDS) pos = inField(pos, field);
        int needed = pos.texel + ROWS / 2;
        if (!ENLARGES || newest < needed) {
            newest = max(newest + 1, needed - (ROWS - 1));
            UNROLLED (int i = 1; i < ROWS; i++) window[i - 1] = window[i];
            window[ROWS - 1] = filterAcross(start, FIELDS ? rowOfField(newest, field, sizeOf(source).y) : newest);
        }
        if (newest >= needed) {
            vec4 sum = vec4(0);
            float total = 0.0;
            UNROLLED (int i = 0; i < ROWS; i++) {
                float w = weightAt((float(i + 1 - ROWS / 2) - pos.fraction) * inverse);
                sum += w * window[i];
                total += w;
            }
            store(ivec2(column, y), sum * (1.0 / total));
            y += fields;
        }
    } while (y < end);
}
