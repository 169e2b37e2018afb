// A symmetric filter's weights, at distances 0 to RADIUS.
//
// With BORDER, the outputs less than RADIUS from either end have weights of their
// own: after the others come RADIUS rows of 2 RADIUS, row i weighing the texels
// from the nearer end inwards for the output i from that end.

layout(constant_id = 1) const int RADIUS = 1;
layout(constant_id = 2) const bool BORDER = false;

layout(push_constant) uniform Parameters {
    int strip; // the pixels that one invocation of separable/sliding.comp walks
    vec4 weights[(RADIUS + (BORDER ? 2 * RADIUS * RADIUS : 0)) / 4 + 1];
};

float weight(int distance) { return weights[distance >> 2][distance & 3]; }

bool inBorder(int along) { return BORDER && min(along, lineLength() - 1 - along) < RADIUS; }

// The border is made 4 outputs at a time, which share their loads.
const int BORDER_JOBS = BORDER ? 2 * ((RADIUS + 3) / 4) : 0;

// Writes those of a job's outputs that lie from first up to end.
void storeBorder(int job, int first, int end, int line) {
    int last = lineLength() - 1, firstRow = (job >> 1) * 4;
    int edge = (job & 1) * last, inwards = 1 - 2 * (job & 1);
    int a = edge + inwards * firstRow, b = a + inwards * 3;
    if (max(a, b) < first || min(a, b) >= end) return;

    vec4 sums[4] = {vec4(0), vec4(0), vec4(0), vec4(0)};
    LOOPED (int i = 0; i <= min(min(firstRow + 3, RADIUS - 1) + RADIUS, last); i++) {
        vec4 c = pixel(onLine(edge + inwards * i, line));
        UNROLLED (int o = 0; o < 4; o++) sums[o] += weight(RADIUS + 1 + min(firstRow + o, RADIUS - 1) * 2 * RADIUS + i) * c;
    }
    UNROLLED (int o = 0; o < 4; o++) {
        int row = firstRow + o, along = edge + inwards * row;
        bool nearerEnd = 2 * row + (job & 1) <= last;
        if (row < RADIUS && nearerEnd && along >= first && along < end) store(onLine(along, line), sums[o]);
    }
}
