// What an operation that encodes or decodes includes.

#include "operation.glsl"
#include "powers.glsl"
#include "pq.glsl"

// Whether colour is premultiplied and may be emissive, which is above alpha.
layout(constant_id = 2) const bool PREMULTIPLIED = false;

layout(push_constant) uniform Parameters {
    float number; // the gamma, or the nits of white
};

#include "encodings.glsl"
