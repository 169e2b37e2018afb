// What the passes of taa share. Beside its colour, each pixel of the history has a state:
//   xy  its velocity, in the history's pixels
//   z   its weight, as the number of samples that its colour is worth
//   w   its lock: up to 1 it is armed, and above that it holds. A negative one is the reactive mask instead.

#include "kernel.glsl"

const int TILE = 16; // the side of a tile that votes on whether the scene has changed, in render pixels

layout(constant_id = 4) const bool REACTIVE = false;
layout(binding = 2) uniform sampler2D motion;
layout(binding = 3) uniform sampler2D reactive;
layout(binding = 4) uniform sampler2D history;
layout(binding = 5) uniform sampler2D states;

float ramp(float from, float to, float v) { return clamp((v - from) * (1.0 / (to - from)), 0.0, 1.0); }
float largest(vec4 v) { return max(max(v.x, v.y), max(v.z, v.w)); }
float reactiveAt(ivec2 p) { return REACTIVE ? min(pixel(reactive, p).r, 1.0) : 0.0; }

// A tie goes one way, whatever the rounding.
ivec2 nearestTexel(TexelPos at) { return at.texel + ivec2(greaterThan(at.fraction, vec2(0.5003))); }
bool inHistory(ivec2 p) { return all(lessThan(uvec2(p), uvec2(sizeOf(history)))); }
