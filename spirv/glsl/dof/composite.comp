// Composites the far and near fields over the sharp picture. They are upsampled with a quadratic B-spline,
// which keeps the rim of a bokeh disc round. An invocation walks down one column, for a strip of small rows.
#version 450
#include "coc.glsl"
#include "axis.glsl"

layout(binding = 2) uniform sampler2D depth;
layout(binding = 3) uniform sampler2D far;
layout(binding = 4) uniform sampler2D near;
layout(binding = 5) uniform sampler2D nearCoverage;

// For the texels before, at and after a pixel, which is the i-th of its block.
vec3 weightsAt(float i) {
    float t = (i + 0.5) / f;
    return f > 1.0 ? vec3(0.5 * (1.0 - t) * (1.0 - t), 0.5 + t * (1.0 - t), 0.5 * t * t) : vec3(0, 1, 0);
}

struct Layers {
    vec4 far, near;
    float coverage;
};

Layers layersAt(ivec2 p) {
    Layers l = Layers(pixel(far, p), vec4(0), pixel(nearCoverage, p).r);
    if (l.coverage > 0.0) l.near = pixel(near, p);
    return l;
}

Layers weightedSum(Layers a, Layers b, Layers c, vec3 w) {
    return Layers(mat3x4(a.far, b.far, c.far) * w, mat3x4(a.near, b.near, c.near) * w,
        dot(vec3(a.coverage, b.coverage, c.coverage), w));
}

Layers rowAt(ivec2 p, vec3 w) { return weightedSum(layersAt(p - ivec2(1, 0)), layersAt(p), layersAt(p + ivec2(1, 0)), w); }

void main() {
    int x = ownLine(), side = ROUNDED(f), column = x / side;
    int row = groupAlong() * strip, end = min(row + strip, sizeOf(far).y);
    vec3 across = weightsAt(float(x - column * side));
    Layers above = rowAt(ivec2(column, row - 1), across), here = rowAt(ivec2(column, row), across);
    REPEATED {
        Layers below = rowAt(ivec2(column, row + 1), across);
        int i = 0;
        REPEATED {
            ivec2 p = ivec2(x, row * side + i);
            Layers l = weightedSum(above, here, below, weightsAt(float(i)));
            float soft = smoothstep(0.5, f + 0.5, abs(cocOf(pixel(depth, p).r)) * f);
            store(p, pixel(p) * ((1.0 - soft) * (1.0 - l.coverage)) + l.far * soft + l.near);
        } while (++i < side);
        above = here;
        here = below;
    } while (++row < end);
}
