// Depth of field works on a picture f times smaller, in all but its last step. A
// texel's circle is the radius that it blurs to, in small texels, and is negative
// before the plane in focus. What lies before that plane is one layer, spread over
// whatever is near it; the rest is another, in which a texel is never covered by one
// behind it.

#include "kernel.glsl"
#include "rows.glsl"

layout(constant_id = 0) const int BLOCK = 1; // the small texels a side that share a widest near circle
layout(push_constant) uniform Parameters {
    float focusDepth, largestCircle, factor;
};

float focus = focusDepth, largest = largestCircle, f = factor;

float circleOf(float depth) { return largest * max(1.0 - focus / depth, -1.0); }

// 0 for a circle within one full-size pixel, and 1 for one that clearly is not.
float blurred(float circle) { return clamp(abs(circle) * f - 0.5, 0.0, 1.0); }
float nearness(float circle) { return clamp(-circle - 0.5, 0.0, 1.0); }

// What a disc that holds a unit of light gives a texel.
float disc(float radius, float distance) { return clamp(radius - distance + 0.5, 0.0, 1.0) / (3.14159265 * (radius * radius + 1.0 / 12.0)); }
