// HSV's hue, in sixths of a turn from red.

float hueOf(vec3 c) {
    float high = brightest(c), scale = 1.0 / max(high - min(min(c.r, c.g), c.b), 1e-20);
    return c.r == high ? (c.g - c.b) * scale : c.g == high ? 2.0 + (c.b - c.r) * scale : 4.0 + (c.r - c.g) * scale;
}

// Gives c another hue, and keeps its highest and lowest channels.
vec3 withHue(vec3 c, float hue) {
    vec3 k = mod(hue + vec3(5, 3, 1), 6.0), lowness = clamp(min(k, 4.0 - k), 0.0, 1.0);
    return brightest(c) * (1.0 - lowness) + min(min(c.r, c.g), c.b) * lowness;
}
