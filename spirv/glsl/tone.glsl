// Tone curves, from scene light to display light, both linear sRGB.

// Stephen Hill's fit to the ACES RRT and sRGB ODT, less the small offset that
// would clip the deepest shadows. The gain of 1.6 keeps middle grey near 0.18.
vec3 aces(vec3 c) {
    const mat3 IN = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 OUT = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 v = IN * (1.6 * c);
    return clamp(OUT * (v * (v + 0.0245786) / (v * (0.983729 * v + 0.432951) + 0.238081)), 0.0, 1.0);
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its sigmoid.
vec3 agx(vec3 c) {
    const mat3 IN = mat3(0.8424791, 0.0423282, 0.0423757, 0.0784336, 0.8784686, 0.0784336, 0.0792237, 0.0791661, 0.8791430);
    const mat3 OUT = mat3(1.1968790, -0.0528969, -0.0529716, -0.0980209, 1.1519031, -0.0980435, -0.0990297, -0.0989612, 1.1510737);
    vec3 x = clamp((log2(max(IN * c, 1e-10)) + 12.47393) * (1.0 / 16.5), 0.0, 1.0);
    vec3 y = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    y = clamp(OUT * y, 0.0, 1.0);
    return y * y * pow(max(y, 1e-10), vec3(0.2));
}

// Khronos PBR Neutral.
vec3 neutral(vec3 c) {
    float least = min(min(c.r, c.g), c.b);
    c -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(max(max(c.r, c.g), c.b), 0.76), shown = 1.0 - 0.0576 / (peak - 0.52);
    return max(mix(vec3(shown), c * (shown / peak), 1.0 / (0.15 * (peak - shown) + 1.0)), 0.0);
}
