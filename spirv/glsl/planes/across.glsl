// What the kernels that blur a plane by quads have in common: a symmetric filter for each axis.

layout(constant_id = 1) const int CHANNELS = 1;
layout(constant_id = 2) const int RADIUS_X = 1;
layout(constant_id = 3) const int RADIUS_Y = 1;
layout(push_constant) uniform Parameters {
    int strip; // the rows that one invocation of planes/sliding.comp walks
    vec4 weightsX[8], weightsY[8];
};

// The quads on either side that an output quad depends on.
const int APRON = (RADIUS_X * CHANNELS + 3) / 4;

// Copies, since a software device would reload uniforms on every loop iteration.
float acrossWeights[RADIUS_X + 1], downWeights[RADIUS_Y + 1];

void copyWeights() {
    UNROLLED (int i = 0; i <= RADIUS_X; i++) acrossWeights[i] = weightsX[i >> 2][i & 3];
    UNROLLED (int i = 0; i <= RADIUS_Y; i++) downWeights[i] = weightsY[i >> 2][i & 3];
}

// Sets sum to the filter across, at one of an array of neighbouring quads.
#define FILTER_ACROSS(sum, quads, centre) UNROLLED (int c = 0; c < 4; c++) { \
    int at = 4 * (centre) + c; \
    sum[c] = acrossWeights[0] * quads[at >> 2][at & 3]; \
    UNROLLED (int d = 1; d <= RADIUS_X; d++) { \
        int left = at - d * CHANNELS, right = at + d * CHANNELS; \
        sum[c] += acrossWeights[d] * (quads[left >> 2][left & 3] + quads[right >> 2][right & 3]); \
    } \
}
