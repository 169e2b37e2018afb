// Non-local means: a pixel becomes the mean of the 5×5 around it, each weighted by how similar
// their 3×3 surroundings are. Three rows of seven texels move down through registers.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(push_constant) uniform Parameters {
    float scale; // 1 over the noise's variance in a patch's 27 numbers
};

void shade(ivec2 p) {
    vec4 own = pixel(p), window[21], sum = vec4(0);
    vec3 around[9];
    UNROLLED (int i = 0; i < 9; i++) around[i] = pixel(p + ivec2(i % 3, i / 3) - 1).rgb;
    UNROLLED (int i = 0; i < 14; i++) window[i + 7] = pixel(p + ivec2(i % 7, i / 7) - 3);
    float total = 0.0, steepness = scale;
    int row = -1;
    REPEATED {
        UNROLLED (int i = 0; i < 14; i++) window[i] = window[i + 7];
        UNROLLED (int i = 0; i < 7; i++) window[i + 14] = pixel(p + ivec2(i - 3, row));
        UNROLLED (int x = 0; x < 5; x++) {
            vec3 squares = vec3(0);
            UNROLLED (int i = 0; i < 9; i++) {
                vec3 change = window[i / 3 * 7 + i % 3 + x].rgb - around[i];
                squares += change * change;
            }
            // Noise alone gives a distance of about 2.
            float weight = exp2(min(1.5 - min((squares.r + squares.g + squares.b) * steepness, 100.0), 0.0) * 1.11);
            sum += weight * (window[8 + x] - own);
            total += weight;
        }
    } while (++row <= 3);
    store(p, own + sum / total);
}
