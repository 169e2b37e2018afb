// Copies a packed frame word for word, so that a YUV copy is exact. The words are
// walked as rows of a picture.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(binding = 2) readonly buffer From { uint sourceWords[]; };
layout(binding = 3) writeonly buffer To { uint targetWords[]; };
layout(push_constant) uniform Parameters {
    int count;
};

void shade(ivec2 p) {
    int at = p.y * pictureSize().x + p.x;
    if (at < count) targetWords[at] = sourceWords[at];
}
