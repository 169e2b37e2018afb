// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its sigmoid.
#version 450
#include "operation.glsl"

vec3 agx(vec3 c) {
    const mat3 IN = mat3(0.8424791, 0.0423282, 0.0423757, 0.0784336, 0.8784686, 0.0784336, 0.0792237, 0.0791661, 0.8791430);
    const mat3 OUT = mat3(
        1.1968790, -0.0528969, -0.0529716, -0.0980209, 1.1519031, -0.0980435, -0.0990297, -0.0989612, 1.1510737);
    vec3 x = clamp((log2(max(IN * c, 1e-10)) + 12.47393) * (1.0 / 16.5), 0.0, 1.0);
    vec3 y = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    y = clamp(OUT * y, 0.0, 1.0);
    return y * y * pow(max(y, 1e-10), vec3(0.2));
}

layout(push_constant) uniform Parameters {
    float gain;
};

vec4 mapPixel(vec4 c, ivec2 p) { return vec4(agx(gain * c.rgb), c.a); }
