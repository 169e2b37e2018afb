// Finds the share of each tile whose history this frame contradicts, and the same for the whole picture. Thin detail
// contradicts a few pixels on every frame, and a cut or a change of light most of them. A tile asks 16 pixels, no two
// in one row or column, so that a wire cannot outvote the rest.
#version 450
#include "history.glsl"
#include "rows.glsl"

layout(binding = 6) buffer Votes { uint changed, voters; }; // in 256ths

void shade(ivec2 tile) {
    ivec2 size = sizeOf(source), historySize = sizeOf(history);
    vec2 ratio = vec2(historySize) / vec2(size), votes = vec2(0);
    int i = 0;
    REPEATED {
        ivec2 p = min(tile * TILE + ivec2(i, (5 * i + 2) % TILE), size - 1);
        vec2 velocity = pixel(motion, p).xy * ratio;
        ivec2 was = nearestTexel(offsetBy(texelPosOf(p, size, historySize), velocity));
        vec4 old = pixel(history, was), state = pixel(states, was), low = pixel(p), high = low;
        UNROLLED (int j = 0; j < 9; j++) if (j != 4) {
            vec4 c = pixel(p + ivec2(j % 3, j / 3) - 1);
            low = min(low, c);
            high = max(high, c);
        }
        vec4 outside = max(old - high, low - old);
        float contradicted = ramp(0.06, 0.16, max(brightest(outside.rgb / (max(old, high).rgb + 1e-4)), outside.a));
        // What has been uncovered, or is reactive, is dealt with a pixel at a time.
        float trusted = (1.0 - reactiveAt(p)) * (1.0 + min(state.w, 0.0)) * ramp(1.5, 0.5, length((state.xy - velocity) / ratio));
        votes += vec2(contradicted, 1) * (inHistory(was) ? trusted : 0.0);
    } while (++i < TILE);
    store(tile, vec4(votes.x / max(votes.y, 4.0)));
    if (all(lessThan(tile, pictureSize()))) {
        atomicAdd(changed, uint(ROUNDED(256.0 * votes.x)));
        atomicAdd(voters, uint(ROUNDED(256.0 * votes.y)));
    }
}
