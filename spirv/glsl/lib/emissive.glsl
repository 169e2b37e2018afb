// In a premultiplied picture, colour above alpha is emissive: it adds light and covers nothing.

// What such a pixel is divided by to make it straight: alpha, or nearer to 1 the more emissive it is.
float weightOf(vec4 c) {
    float m = brightest(c.rgb);
    return m > max(c.a, 1e-20) ? 1.0 - (1.0 - c.a) * c.a / m : c.a;
}
