// Draws the window: two pictures fitted to one rectangle and parted at a column,
// under the overlay. All three are sRGB-encoded and premultiplied, unless the second is data.
#version 450
layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D overlay;
layout(binding = 1) uniform sampler2D before;
layout(binding = 2) uniform sampler2D after;
layout(binding = 3, rgba8) writeonly uniform image2D target;

layout(push_constant) uniform Parameters {
    vec2 corner;
    vec2 extent;
    float split;
    float coverage; // 0 where alpha is data
    vec2 unit;      // multiplies data
    float kind;     // of the second picture: 0, or 1 for depth, 2 for a mask and 3 for motion
};

const float surround = 0.08;
const float mostTaps = 8.0; // along an axis

// The mean of what a window pixel covers, so that a large picture does not alias.
// A picture enlarged threefold or more shows its texels as squares.
vec4 fitted(sampler2D picture, vec2 p) {
    vec2 size = vec2(textureSize(picture, 0)), texels = size / extent;
    if (texels == vec2(1) || max(texels.x, texels.y) <= 1.0 / 3.0) {
        return texelFetch(picture, ivec2((p + 0.5) * texels), 0);
    }
    vec2 taps = clamp(ceil(texels - 0.25), 1.0, mostTaps);
    vec4 sum = vec4(0);
    for (float y = 0.5; y < taps.y; y++) {
        for (float x = 0.5; x < taps.x; x++) {
            sum += textureLod(picture, (p + vec2(x, y) / taps) / extent, 0);
        }
    }
    return sum / (taps.x * taps.y);
}

// Near is white. Motion is grey at rest, red from the right and green from below.
vec4 shown(vec4 data) {
    vec2 v = data.xy * unit;
    if (kind == 1.0) return vec4(vec3(v.x > 0.0 ? 1.0 / (1.0 + v.x) : 0.0), 1);
    if (kind == 2.0) return vec4(vec3(clamp(v.x, 0.0, 1.0)), 1);
    return vec4(0.5 + 0.5 * v / (1.0 + abs(v)), 0.5, 1);
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(target)))) return;

    vec3 color = vec3(surround);
    vec2 p = vec2(at) - corner;
    if (all(greaterThanEqual(p, vec2(0))) && all(lessThan(p, extent))) {
        vec4 picture;
        if (float(at.x) < split) picture = fitted(before, p);
        else if (kind == 0.0) picture = fitted(after, p);
        else picture = shown(texelFetch(after, ivec2((p + 0.5) / extent * vec2(textureSize(after, 0))), 0));
        float chequer = ((at.x ^ at.y) & 8) == 0 ? 0.4 : 0.6;
        color = picture.rgb + coverage * (1.0 - picture.a) * chequer;
    }
    vec4 over = texelFetch(overlay, at, 0);
    imageStore(target, at, vec4(over.rgb + (1.0 - over.a) * min(color, 1.0), 1));
}
