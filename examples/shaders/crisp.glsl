// For mpv: doubles luma, and sharpens it without halos. vkfx apply -e shader=crisp.glsl:scale=2 IN OUT

//!PARAM amount
//!DESC 0 leaves the doubled picture soft
//!TYPE float
//!MINIMUM 0
//!MAXIMUM 4
1.5

//!DESC double
//!HOOK LUMA
//!BIND HOOKED
//!WIDTH HOOKED.w 2 *
//!HEIGHT HOOKED.h 2 *
//!WHEN OUTPUT.w HOOKED.w >
//!COMPONENTS 1
vec4 hook() { return HOOKED_tex(HOOKED_pos); }

//!DESC sharpen
//!HOOK LUMA
//!BIND HOOKED
//!COMPONENTS 1
vec4 hook() {
    float own = HOOKED_texOff(0).r, low = own, high = own, mean = 0.0;
    for (int i = 0; i < 4; i++) {
        float corner = HOOKED_texOff(ivec2(i & 1, i >> 1) * 2 - 1).r;
        low = min(low, corner);
        high = max(high, corner);
        mean += corner / 4.0;
    }
    return vec4(clamp(own + amount * (own - mean), low, high));
}
