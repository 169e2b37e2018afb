// Runs the hooks and nothing else: a copy, or a run of per-pixel effects.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel.glsl"
#include "rows.glsl"

void shade(ivec2 p) { storeUnclamped(p, load(0, p)); }
