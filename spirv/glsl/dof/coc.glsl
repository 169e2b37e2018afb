// Depth of field works on a picture f times smaller, in all but its last step. The circle of confusion (CoC) is
// the radius that a point blurs to, in small texels' heights, and is negative before the focal plane. The near
// field is spread over whatever is around it. In the far field, a texel is never covered by one behind it. Each
// field has an image of colours, and one of the CoC and how much of the texel is in the field.

#include "kernel.glsl"

const int BLOCK = 8; // the side of a tile of small texels, which share a largest near CoC
const int ROWS = 4;  // the texels of a column that are blurred together, and share their loads

layout(push_constant) uniform Parameters {
    float focusDepth, maxCoC, factor;
    int strip;
    float pixelAspect, inverseAspect;
};

float focus = focusDepth, cocScale = maxCoC, f = factor, aspect = pixelAspect, perAspect = inverseAspect;

float cocOf(float depth) { return cocScale * max(1.0 - focus / depth, -1.0); }

// 0 for a CoC within one full-size pixel, and 1 for one that clearly is not.
float blurAmount(float coc) { return clamp(abs(coc) * f - 0.5, 0.0, 1.0); }
float nearness(float coc) { return clamp(-coc - 0.5, 0.0, 1.0); }

// The weight that a disc of total weight pi gives a texel, by the square of its distance. Its rim is a texel
// wide.
float discWeight(float radius, float inverse, float squared) {
    return clamp(0.5 * radius + 0.5 - 0.5 * inverse * squared, 0.0, 1.0) * (inverse * inverse);
}

// The square of an offset's length on screen.
float squaredLength(int x, int y) { return (float(x) * aspect) * (float(x) * aspect) + float(y) * float(y); }

// How far a disc reaches along a line that passes its centre at a distance, and how many texels that is on each axis.
float halfChord(float radius, int distance) { return sqrt(max(radius * radius + radius - float(distance * distance), 0.0)); }
int rowsOf(float radius) { return ROUNDED(floor(halfChord(radius, 0))); }
int columnsOf(float radius, int distance) { return ROUNDED(floor(halfChord(radius, distance) * perAspect)); }

// Visits each offset (x, y), from the first of ROWS texels, that lies within a radius of one of them.
#define FOR_EACH_TAP(radius) \
    LOOPED (int y = -rowsOf(radius), bottom = radius > 0.0 ? ROWS - y : 0; y < bottom; y++) \
    LOOPED (int right = columnsOf(radius, y - clamp(y, 0, ROWS - 1)), x = -right; x <= right; x++)
