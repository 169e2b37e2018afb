// Loads and stores, and nothing else: a copy, or a run of per-pixel effects.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

void shade(ivec2 p) { store(p, pixel(p)); }
