// Walks BLOCK lines of the source under the splines of spline.glsl, and loads each texel
// once. Declare WIDTH and BLOCK first, and define the next two functions.

#include "spline.glsl"

vec4 loaded[BLOCK];

void loadTexels(int along);                // fills loaded
void emit(int j, int line, vec4 c); // receives output j of a line

void downsampleLines(Line l, int first, int end) {
    // Each iteration takes the texels that finish output j, which the next outputs also lie over.
    vec4 sums[(WIDTH + 1) * BLOCK];
    UNROLLED (int i = 0; i < (WIDTH + 1) * BLOCK; i++) sums[i] = vec4(0);
    int texel = firstTexel(l, first);
    LOOPED (int j = first + 1 - WIDTH; j < end; j++) {
        int last = firstTexel(l, j + WIDTH);
        REPEATED {
            loadTexels(texel);
            UNROLLED (int k = 0; k <= WIDTH; k++) {
                float x = offsetOf(l, texel, j + k), weight = areaBefore(WIDTH, x + l.inverse) - areaBefore(WIDTH, x);
                UNROLLED (int line = 0; line < BLOCK; line++) sums[k * BLOCK + line] += weight * loaded[line];
            }
        } while (++texel <= last);
        if (j >= first) UNROLLED (int line = 0; line < BLOCK; line++) emit(j, line, sums[line]);
        UNROLLED (int i = 0; i < WIDTH * BLOCK; i++) sums[i] = sums[i + BLOCK];
        UNROLLED (int line = 0; line < BLOCK; line++) sums[WIDTH * BLOCK + line] = vec4(0);
    }
}
