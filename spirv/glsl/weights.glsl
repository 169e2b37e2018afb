// A symmetric filter's numbers: args(0).x is a strip's length, and the weights at
// distances 0 to RADIUS follow from args(1).
//
// With BORDER, the outputs less than RADIUS from either end have weights of their
// own: after the others come RADIUS rows of 2 RADIUS, row i weighing the texels
// from the nearer end inwards for the output i from that end.

layout(constant_id = 1) const int RADIUS = 1;
layout(constant_id = 2) const bool BORDER = false;

float weight(int distance) { return arg(4 + distance); }

bool inBorder(int along) { return BORDER && min(along, lineLength() - 1 - along) < RADIUS; }

// Writes the border's outputs among first, first + step, ... below end.
void storeBorder(int first, int end, int step, int line) {
    if (!BORDER) return;
    int last = lineLength() - 1;
    end = min(end, last + 1);
    LOOPED (int along = first; along < end; along += step) {
        if (!inBorder(along)) {
            along += max(last - RADIUS - along, 0) / step * step;
            continue;
        }
        int row = min(along, last - along);
        vec4 sum = vec4(0);
        LOOPED (int i = 0; i <= min(row + RADIUS, last); i++)
            sum += weight(RADIUS + 1 + row * 2 * RADIUS + i) * load(0, pixel(row == along ? i : last - i, line));
        store(pixel(along, line), sum);
    }
}
