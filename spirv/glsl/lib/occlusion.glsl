// Averages what horizons.comp makes over one axis of its block, among pixels that lie on one surface.

vec2 smoothed(sampler2D image, ivec2 p, ivec2 axis, float radius) {
    vec2 taps[5];
    UNROLLED (int i = 0; i < 5; i++) taps[i] = pixel(image, p + (i - 2) * axis).rg;
    float own = taps[2].y, before = own - taps[1].y, after = taps[3].y - own;
    float slope = clamp(0.0, min(before, after), max(before, after));
    // A step in depth of a quarter of the radius parts two surfaces.
    float steep = 4.0 / (own * own * radius);
    vec2 sum = vec2(taps[2].x, 1);
    UNROLLED (int i = 0; i < 5; i++) if (i != 2)
        sum += vec2(taps[i].x, 1) * (i % 4 == 0 ? 0.5 : 1.0) * max(1.0 - abs(taps[i].y - own - slope * float(i - 2)) * steep, 0.0);
    return vec2(sum.x / sum.y, own);
}
