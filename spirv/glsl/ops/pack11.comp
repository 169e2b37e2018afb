// The four bytes of a B10G11R11 pixel. Its floats are halves with no sign and with
// 4, 4 and 5 bits less. A driver that stores them may round towards zero, so they are
// rounded first.
#version 450
#include "operation.glsl"

layout(constant_id = 0) const bool VARIANT = false; // the floats themselves, for the driver to pack

vec4 mapPixel(vec4 c, ivec2 p) {
    const uvec3 UNIT = uvec3(1u << 17, 1u << 17, 1u << 18);
    vec3 nearest = uintBitsToFloat(
        floatBitsToUint(clamp(c.rgb, vec3(0), vec3(65024, 65024, 64512))) + UNIT / 2u & ~(UNIT - 1u));
    if (VARIANT) return vec4(nearest, 1);
    ivec3 v = (ivec3(packHalf2x16(nearest.rr), packHalf2x16(nearest.gg), packHalf2x16(nearest.bb)) & 0x7fff)
        >> ivec3(4, 4, 5);
    return bytesOf(v.r | v.g << 11 | v.b << 22);
}
