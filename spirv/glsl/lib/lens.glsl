// Depth of field works on a picture f times smaller, in all but its last step. A circle is the
// radius that a point blurs to, in small texels' heights, and is negative before the plane in focus.
// What lies before that plane is one layer, spread over whatever is near it; the rest is another, in
// which a texel is never covered by one behind it. Each layer has colours, and discs: a circle,
// and how much of the texel is in the layer.

#include "kernel.glsl"

const int BLOCK = 8; // the small texels a side that share a widest near circle
const int ROWS = 4;  // the texels of a column that are blurred together, and share their loads

layout(push_constant) uniform Parameters {
    float focusDepth, largestCircle, factor;
    int strip;
    float pixelAspect, inverseAspect;
};

float focus = focusDepth, largest = largestCircle, f = factor, aspect = pixelAspect, perAspect = inverseAspect;

float circleOf(float depth) { return largest * max(1.0 - focus / depth, -1.0); }

// 0 for a circle within one full-size pixel, and 1 for one that clearly is not.
float blurred(float circle) { return clamp(abs(circle) * f - 0.5, 0.0, 1.0); }
float nearness(float circle) { return clamp(-circle - 0.5, 0.0, 1.0); }

// What a disc that holds pi units of light gives a texel, by the square of its distance. Its rim is a texel wide.
float disc(float radius, float inverse, float squared) { return clamp(0.5 * radius + 0.5 - 0.5 * inverse * squared, 0.0, 1.0) * (inverse * inverse); }

// The square of an offset's length on screen.
float squaredLength(int x, int y) { return (float(x) * aspect) * (float(x) * aspect) + float(y) * float(y); }

// How far a disc reaches along a line that passes its centre at a distance, and how many texels that is on each axis.
float halfChord(float radius, int distance) { return sqrt(max(radius * radius + radius - float(distance * distance), 0.0)); }
int rowsOf(float radius) { return ROUNDED(floor(halfChord(radius, 0))); }
int columnsOf(float radius, int distance) { return ROUNDED(floor(halfChord(radius, distance) * perAspect)); }

// Visits each offset (x, y) from the first of ROWS texels whose discs of that radius may hold it.
#define WITHIN(radius) \
    LOOPED (int y = -rowsOf(radius), bottom = radius > 0.0 ? ROWS - y : 0; y < bottom; y++) \
    LOOPED (int right = columnsOf(radius, y - clamp(y, 0, ROWS - 1)), x = -right; x <= right; x++)
