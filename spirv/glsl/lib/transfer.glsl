// What an operation that encodes or decodes includes.

#include "operation.glsl"
#include "powers.glsl"
#include "pq.glsl"

// Colour is multiplied by alpha, and what is above alpha is light with no coverage.
layout(constant_id = 2) const bool GLOWS = false;

layout(push_constant) uniform Parameters {
    float number; // the gamma, or the nits of white
};

#include "encodings.glsl"
