// What a built-in per-pixel operation includes. It keeps its own result in range.

#include "common.glsl"
#define VKFX_MAP_PIXEL
#define VKFX_IN_RANGE
#include "vkfx.glsl"
