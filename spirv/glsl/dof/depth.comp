// Gives each pixel the nearest depth of 3x3, if that is in focus, so that an anti-aliased edge stays sharp with
// what is in front. An invocation walks down a strip of one column.
#version 450
#include "kernel.glsl"
#include "axis.glsl"

layout(push_constant) uniform Parameters {
    int strip;
    float focus, blur; // the second is the radius at infinity, in pixels; with 0, every depth counts as in focus
};

// A pixel's own depth, and the nearest of it and the two beside it.
vec2 rowAt(int x, int y) {
    float own = pixel(ivec2(x, y)).r;
    return vec2(own, min(min(pixel(ivec2(x - 1, y)).r, own), pixel(ivec2(x + 1, y)).r));
}

void main() {
    int x = ownLine(), y = groupAlong() * strip, end = min(y + strip, pictureSize().y);
    vec2 lens = vec2(focus, blur);
    vec2 above = rowAt(x, y - 1), here = rowAt(x, y);
    REPEATED {
        vec2 below = rowAt(x, y + 1);
        float nearest = min(min(above.y, here.y), below.y);
        float sharp = clamp(2.0 - 2.0 * lens.y * min(abs(1.0 - lens.x / nearest), 1.0), 0.0, 1.0);
        store(ivec2(x, y), vec4(nearest / (sharp + (1.0 - sharp) * max(nearest / here.x, 1e-30))));
        above = here;
        here = below;
    } while (++y < end);
}
