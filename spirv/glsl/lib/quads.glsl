// Between texels of one or two channels and the quads of plane.glsl. First declare CHANNELS.

vec4 texelOf(vec4 quad, int i) { return vec4(quad[i * CHANNELS], CHANNELS == 2 ? quad[2 * i + 1 & 3] : 0.0, 0, 1); }

void setTexel(inout vec4 quad, int i, vec4 texel) { UNROLLED (int c = 0; c < CHANNELS; c++) quad[i * CHANNELS + c] = texel[c]; }
