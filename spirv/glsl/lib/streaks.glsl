// What the passes of vectorblur share. A pixel's arm is half its streak. Lengths are along the longer
// axis, so that a line takes one step for each pixel that it crosses. A tile holds its longest arm,
// and how far any other in it may differ from that.

#include "kernel.glsl"
#include "rows.glsl"

layout(push_constant) uniform Parameters {
    float halfShutter, longestArm;
    int tileSide;
};

float gain = halfShutter, longest = longestArm;
int side = tileSide;

float span(vec2 v) { return max(abs(v.x), abs(v.y)); }
float wedge(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

vec2 armOf(vec4 motion) {
    vec2 arm = motion.xy * gain;
    return arm * min(longest * inversesqrt(max(dot(arm, arm), 1e-12)), 1.0);
}

// Arms that differ by no more than this move together.
float slack(float length) { return 0.5 + 0.1 * length; }

// Nearly a tie goes to the earlier, so that rounding does not choose.
bool exceeds(float a, float b) { return a > b * 1.001 + 0.001; }
