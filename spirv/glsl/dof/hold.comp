// Steadies jittered depth. A pixel keeps a much nearer depth from earlier frames for a cycle of the jitter, as long as
// it moves alike, so a wire stays in focus through the frames that miss it. A pixel of the history is its velocity,
// its depth, and the life that is left to that.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

layout(binding = 2) uniform sampler2D motion;
layout(binding = 3) uniform sampler2D history;
layout(binding = 4, rgba16f) writeonly uniform image2D nextHistory;
layout(push_constant) uniform Parameters {
    float decay; // of a life, in a frame
};

void shade(ivec2 p) {
    ivec2 size = pictureSize(), historySize = sizeOf(history);
    float depth = pixel(p).r;
    vec2 velocity = pixel(motion, p).xy;
    TexelPos previous = offsetBy(texelPosOf(p, size, historySize), velocity * vec2(historySize) / vec2(size));
    vec4 old = pixel(history, previous.texel + ROUNDED(previous.fraction));
    depth = min(depth, LARGEST_HALF);
    bool held = old.w > decay && old.z < 0.8 * depth && length(old.xy - velocity) < 0.25;
    store(p, vec4(held ? old.z : depth));
    STORE_TO(nextHistory, p, vec4(velocity, held ? vec2(old.z, old.w - decay) : vec2(depth, 1)));
}
