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

float borderWeight(int inset, int texel) { return weight(RADIUS + 1 + inset * 2 * RADIUS + texel); }

bool inBorder(int along, int length) { return BORDER && min(along, length - 1 - along) < RADIUS; }
