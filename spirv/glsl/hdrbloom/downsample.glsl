// Walks BLOCK lines of the source under the splines of spline.glsl, and loads each texel
// once. Declare WIDTH and BLOCK first, and define the next two functions.

#include "spline.glsl"

// How far before its own texel an output's spline starts, in new texels.
#define LEAD (0.5 * float(WIDTH - 1))

vec4 loaded[BLOCK];

void loadTexels(int along);                // fills loaded
void emit(int j, int line, vec4 c); // receives output j of a line

void downsampleLines(Line l, int first, int end) {
    // Each iteration takes the texels that finish output j, which the next outputs also lie over.
    vec4 sums[(WIDTH + 1) * BLOCK];
    UNROLLED (int i = 0; i < (WIDTH + 1) * BLOCK; i++) sums[i] = vec4(0);
    int texel = firstTexel(l, first);
    // Borders are counted in this fraction of a new texel, which makes them whole numbers.
    float unit = 1.0 / float(l.from);
    LOOPED (int j = first + 1 - WIDTH; j < end; j++) {
        int last = firstTexel(l, j + WIDTH);
        // A texel's end is the next one's start, so the areas are worked out once for each border.
        int border = texel * l.to - (j + WIDTH - 1) * l.from;
        vec4 areas = areasBefore(WIDTH, float(border) * unit + LEAD);
        REPEATED {
            loadTexels(texel);
            border += l.to;
            vec4 next = areasBefore(WIDTH, float(border) * unit + LEAD), weights = next - areas;
            areas = next;
            UNROLLED (int k = 0; k <= WIDTH; k++)
                UNROLLED (int line = 0; line < BLOCK; line++) sums[k * BLOCK + line] += weights[k] * loaded[line];
        } while (++texel <= last);
        if (j >= first) UNROLLED (int line = 0; line < BLOCK; line++) emit(j, line, sums[line]);
        UNROLLED (int i = 0; i < WIDTH * BLOCK; i++) sums[i] = sums[i + BLOCK];
        UNROLLED (int line = 0; line < BLOCK; line++) sums[WIDTH * BLOCK + line] = vec4(0);
    }
}
