// Where the texels of a resized line lie among the source's, and what the source's weigh.

// Nearest, a tent, Catmull-Rom, or Lanczos.
layout(constant_id = 2) const int LOBES = 2;
// Whether even and odd rows are two fields, which are resized apart.
layout(constant_id = 5) const bool FIELDS = false;

// A position among texel centres.
struct LinePos {
    int texel;
    float fraction;
};

// The position origin + i * step. Each is a whole part and two 16-bit digits of a fraction, so that the
// result is as exact at the far end of a long line as at its start.
LinePos linePosOf(int i, ivec3 origin, ivec3 step) {
    uint low = uint(origin.z) + uint(i) * uint(step.z);
    uint high = uint(origin.y) + uint(i) * uint(step.y) + (low >> 16);
    return LinePos(origin.x + i * step.x + int(high >> 16), float(int(high & 0xffffu)) * (1.0 / 65536.0));
}

// A position among a frame's rows, as one among those of a field.
LinePos inField(LinePos pos, int field) {
    int row = pos.texel - field;
    return LinePos(row >> 1, (float(row & 1) + pos.fraction) * 0.5);
}

// The frame's row that is a field's, with the field's first and last repeated.
int rowOfField(int row, int field, int height) { return 2 * max(min(row, (height - 1 - field) >> 1), 0) + field; }

// The weight of a texel that lies so many filter widths past the position.
float weightAt(float offset) {
    float x = abs(offset);
    if (LOBES == 0) return offset > -0.5 && offset <= 0.5 ? 1.0 : 0.0;
    if (LOBES == 1) return max(1.0 - x, 0.0);
    if (LOBES == 2) return x < 1.0 ? (1.5 * x - 2.5) * x * x + 1.0 : x < 2.0 ? ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0 : 0.0;
    // sinc(x) sinc(x / 3) within 0.00003, as its zeroes times what is left.
    float s = min(x * x, 9.0), outer = 1.0 - s * (1.0 / 9.0);
    return (1.0 - s) * (1.0 - 0.25 * s) * outer * outer *
        (((((-9.5366163e-06 * s + 0.00034346895) * s - 0.0057722633) * s + 0.058498562) * s - 0.35533282) * s + 1.0);
}
