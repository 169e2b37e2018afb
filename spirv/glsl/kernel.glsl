// What a kernel that writes pixels includes: load(), bilinear() and store().

#include "hooks.glsl"

layout(binding = 11, rgba8) writeonly uniform image2D target;
layout(binding = 12) writeonly buffer PackedTarget { uint targetWords[]; };

bool resultIs(uint bit) { return (RESULT & bit) != 0u; }

// Drivers may round towards zero when they store a half, which would darken a
// long chain. This leaves them nothing to round.
vec4 nearestHalf(vec4 c) { return uintBitsToFloat((floatBitsToUint(c) + 0x1000u) & 0xffffe000u); }

// Writes pixel p as it is, but for the store hook. p may lie past the target.
void storeUnclamped(ivec2 p, vec4 c) {
    if (p.x >= targetSize().x || p.y >= targetSize().y) return;
    c = runHook(STORE_HOOK, c, p, targetSize());
    if (swapsRedAndBlue(TARGET)) c = c.bgra;
    if (holder(TARGET) == IN_WORDS) {
        ivec4 bytes = ROUNDED(min(c, 1.0) * 255.0);
        targetWords[p.y * targetPacking.stride.x + p.x] = uint(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
    } else {
        imageStore(target, p, resultIs(RESULT_HALF) ? nearestHalf(c) : c);
    }
}

// Writes a kernel's result, clamped to the range of an effect.
void store(ivec2 p, vec4 c) {
    if (!resultIs(RESULT_SIGNED)) {
        c = clamp(c, vec4(0), vec4(vec3(LARGEST), resultIs(RESULT_FREE_ALPHA) ? LARGEST : 1.0));
        if (resultIs(RESULT_OPAQUE)) c.a = 1.0;
    }
    storeUnclamped(p, c);
}
