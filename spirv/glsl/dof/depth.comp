// Gives each pixel the nearest depth of 3x3, so that an anti-aliased edge belongs to what is in front. An invocation
// walks down a strip of one column.
#version 450
#include "kernel.glsl"
#include "axis.glsl"

layout(push_constant) uniform Parameters {
    int strip;
};

float rowAt(int x, int y) { return min(min(pixel(ivec2(x - 1, y)).r, pixel(ivec2(x, y)).r), pixel(ivec2(x + 1, y)).r); }

void main() {
    int x = ownLine(), y = groupAlong() * strip, end = min(y + strip, pictureSize().y);
    float above = rowAt(x, y - 1), here = rowAt(x, y);
    REPEATED {
        float below = rowAt(x, y + 1);
        store(ivec2(x, y), vec4(min(min(above, here), below)));
        above = here;
        here = below;
    } while (++y < end);
}
