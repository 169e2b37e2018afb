// Downsampling by any ratio under a B-spline WIDTH new texels wide. A texel's weight is the
// spline's area over it, so that both a flat picture and the light of a single texel are
// kept, wherever that texel lies. With a WIDTH of 3, so is how far that light spreads.

// The area of a spline before x, in new texels from its centre.
float areaBefore(int width, float x) {
    float a = max(0.5 * float(width) - abs(x), 0.0), b = max(a - 1.0, 0.0);
    float tail = width == 2 ? 0.5 * a * a : (a * a * a - 3.0 * b * b * b) / 6.0;
    return x < 0.0 ? tail : 1.0 - tail;
}

// The areas before u of width + 1 splines in a row, each up to a constant. The last but one starts at 0, and
// the last at 1. Each area is a sum of truncated powers, which the splines share. It holds for u up to 2, and for
// u below 0 in the last two splines only.
vec4 areasBefore(int width, float u) {
    vec4 t = max(vec4(1.0 - u, 2.0 - u, u, u - 1.0), 0.0);
    vec4 p = width == 2 ? 0.5 * (t * t) : t * t * t * (1.0 / 6.0);
    return width == 2 ? vec4(-p.x, p.z - 2.0 * p.w, p.w, 0) : vec4(-p.x, 3.0 * p.x - p.y, p.z - 3.0 * p.w, p.w);
}

// A Line is one axis, and the texels that its splines lie over.
struct Line {
    int width, from, to;
};

Line lineOf(int width, int from, int to) { return Line(width, from, to); }

// The texel that output j's spline starts in. If it starts on a border, either will do.
int firstTexel(Line l, int j) {
    return ROUNDED(floor((float(j) + 0.5 - 0.5 * float(l.width)) * (float(l.from) / float(l.to))));
}

// Where a texel starts, from the centre of output j. Whole numbers keep that exact.
float offsetOf(Line l, int texel, int j) { return float(texel * l.to - j * l.from) * (1.0 / float(l.from)) - 0.5; }
