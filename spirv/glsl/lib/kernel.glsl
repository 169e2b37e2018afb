// What a built-in kernel includes. Its group size is set from Go.

#include "common.glsl"
#define VKFX_OWN_MAIN
#define VKFX_IN_RANGE
#include "vkfx.glsl"
#include "sampling.glsl"

layout(local_size_x_id = 100, local_size_y_id = 101) in;

// Writes an additional result of the picture's size.
#define STORE_TO(image, p, c) if (all(lessThan(p, pictureSize()))) imageStore(image, p, c)
