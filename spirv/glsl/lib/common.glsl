// What every built-in shader may use.

#extension GL_EXT_control_flow_attributes : require
#define UNROLLED [[unroll]] for
#define LOOPED [[dont_unroll]] for
// Lavapipe runs the rest of an iteration after a loop has ended, so a short loop tests at its end. The whole
// group must take as many iterations: Mesa 22 corrupts the results of invocations that end early.
#define REPEATED [[dont_unroll]] do

// The top of an effect's range, which the graph raises for 32-bit input.
const float LARGEST_HALF = 65504.0;
layout(constant_id = 1007) const float LARGEST = 65504.0;

// A driver may assume that no float is NaN or infinite, and drop a comparison that
// guards against them. So they are told by their bits, in which they and all negative
// numbers lie past the finite positive ones.
const uint INFINITY_BITS = 0x7f800000u, SIGN_BIT = 0x80000000u;

// The range that every effect takes and gives. NaN becomes 0.
vec4 inRange(vec4 c) {
    uvec4 bits = floatBitsToUint(c);
    return uintBitsToFloat(mix(min(bits, floatBitsToUint(LARGEST)), uvec4(0), greaterThan(bits, uvec4(INFINITY_BITS))));
}

// The same for an effect that keeps negative colour. Negative infinity also becomes 0.
vec4 inSignedRange(vec4 c) {
    uvec3 bits = floatBitsToUint(c.rgb), negative = uvec3(lessThan(bits - SIGN_BIT, uvec3(INFINITY_BITS))) * SIGN_BIT;
    vec4 magnitude = inRange(vec4(uintBitsToFloat(bits ^ negative), c.a));
    return vec4(uintBitsToFloat(floatBitsToUint(magnitude.rgb) | negative), magnitude.a);
}

// Rounds to nearest, for |v| < 2^22. Adding 1.5 * 2^23 leaves the integer in the low bits, whereas a cast
// saturates, which Mesa does one lane at a time. The addition alone would round too, but a compiler may
// regroup it with the terms of v, and then each of those is rounded.
#define ROUNDED(v) (floatBitsToInt(roundEven(v) + 12582912.0) - 0x4b400000)

// Drivers may round towards zero when they store a half, which would darken a
// long chain. This leaves them nothing to round.
vec4 nearestHalf(vec4 c) { return uintBitsToFloat((floatBitsToUint(c) + 0x1000u) & 0xffffe000u); }

vec4 bytesOf(int word) { return vec4(ivec4(word, word >> 8, word >> 16, word >> 24) & 0xff) * (1.0 / 255.0); }

float luma(vec3 c) { return dot(c, vec3(0.2125, 0.7154, 0.0721)); }

float brightest(vec3 c) { return max(max(c.r, c.g), c.b); }

vec4 bilinearMix(vec4 corners[4], vec2 t) {
    vec2 s = 1.0 - t;
    return (corners[0] * s.x + corners[1] * t.x) * s.y + (corners[2] * s.x + corners[3] * t.x) * t.y;
}
