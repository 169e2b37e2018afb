// Rings that spread from the centre: vkfx apply -e shader=ripple.comp:amount=0.02 IN OUT
#version 450
#define VKFX_PREMULTIPLIED
#include "vkfx.glsl"

layout(push_constant) uniform Parameters {
    float amount; // default 0.01
    float time;
};

vec4 effect(ivec2 p) {
    vec2 fromCentre = uvOf(p) - 0.5;
    return sampleAt(uvOf(p) + 2.0 * amount * fromCentre * sin(70.0 * length(fromCentre) - 6.0 * time));
}
