// The border of a filter along one axis. It needs axis.glsl and weights.glsl.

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
        UNROLLED (int o = 0; o < 4; o++) sums[o] += borderWeight(min(firstRow + o, RADIUS - 1), i) * c;
    }
    UNROLLED (int o = 0; o < 4; o++) {
        int row = firstRow + o, along = edge + inwards * row;
        bool nearerEnd = 2 * row + (job & 1) <= last;
        if (row < RADIUS && nearerEnd && along >= first && along < end) store(onLine(along, line), sums[o]);
    }
}
