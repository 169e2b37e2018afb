// Turns what a depth image stores into a distance. One that is not finite and
// positive is the background.
#version 450
#include "operation.glsl"

layout(push_constant) uniform Parameters {
    vec2 numerator, denominator; // each a factor of the stored value, and a term
};

vec4 mapPixel(vec4 c, ivec2 p) {
    float depth = (numerator.x * c.r + numerator.y) / (denominator.x * c.r + denominator.y);
    return vec4(depth > 0.0 && !isinf(depth) ? depth : LARGEST);
}
