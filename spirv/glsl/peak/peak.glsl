// What measuring a picture's peak hands on. All levels are PQ signals.

const int BINS = 256;
const int FRAMES = 32; // as PeakFrames in compute/peak.go

struct Scene {
    float peak, knee;     // the curve for this frame, as in bt2390.glsl
    float mean;           // of this frame
    int frames;           // since the last cut, up to FRAMES
    float recent[FRAMES]; // their own peaks, the newest first
};
