// What the passes of vectorblur share. A pixel's velocity is half its streak, in pixels. Lengths are along the
// longer axis, so that a line takes one step for each pixel that it crosses. A tile holds its largest velocity,
// and how far any other in it may differ from that.

#include "kernel.glsl"
#include "rows.glsl"

layout(push_constant) uniform Parameters {
    float halfShutter, maxVelocity;
    int tileSize;
};

float gain = halfShutter, limit = maxVelocity;
int side = tileSize;

float maxNorm(vec2 v) { return max(abs(v.x), abs(v.y)); }
float cross2(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

vec2 velocityOf(vec4 motion) {
    vec2 velocity = motion.xy * gain;
    return velocity * min(limit * inversesqrt(max(dot(velocity, velocity), 1e-12)), 1.0);
}

// Velocities that differ by no more than this count as the same.
float tolerance(float length) { return 0.5 + 0.1 * length; }

// A near tie goes to the earlier, so that rounding does not decide.
bool exceeds(float a, float b) { return a > b * 1.001 + 0.001; }
