// A histogram of log2 luminance. A bin also sums where in it its pixels lie, so that its mean is
// known far better than its width.

const int BINS = 512, STEPS = 16; // in a bin
const float MIN_LOG2 = -16.0, BINS_PER_STOP = 10.0;
