// Walks one line of the source under the splines of spline.glsl, and loads each texel
// once. Define walked(), which is given each output.

#include "spline.glsl"

vec4 walkedTexel(int along);
void walked(int j, vec4 c);

void walk(Line l, int first, int end) {
    // Each turn takes the texels that end in the last new texel's length of output j's
    // spline, which the next outputs' splines also lie over.
    vec4 sums[4] = {vec4(0), vec4(0), vec4(0), vec4(0)};
    int texel = firstTexel(l, first);
    LOOPED (int j = first + 1 - l.width; j < end; j++) {
        int last = firstTexel(l, j + l.width);
        LOOPED (; texel <= last; texel++) {
            vec4 c = walkedTexel(texel);
            float x = offsetOf(l, texel, j);
            UNROLLED (int k = 0; k <= l.width; k++)
                sums[k] += (areaBefore(l.width, x - float(k) + l.inverse) - areaBefore(l.width, x - float(k))) * c;
        }
        if (j >= first) walked(j, sums[0]);
        sums = vec4[](sums[1], sums[2], sums[3], vec4(0));
    }
}
