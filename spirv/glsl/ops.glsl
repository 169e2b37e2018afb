// The per-pixel operations. ops.go says what each computes and what numbers it
// takes, and a test keeps the two lists in step.

const uint OP_LIMIT = 1u;
const uint OP_PREMULTIPLY = 2u;
const uint OP_UNPREMULTIPLY = 3u;
const uint OP_DECODE = 4u;
const uint OP_ENCODE = 5u;
const uint OP_TAKE_ALPHA = 6u;
const uint OP_SPREAD_ALPHA = 7u;
const uint OP_DEPTH = 8u;
const uint OP_PACK10 = 9u;
const uint OP_PACK11 = 10u;
const uint OP_REMEMBER = 11u;
const uint OP_COLOR = 12u;
const uint OP_ACES = 13u;
const uint OP_AGX = 14u;
const uint OP_NEUTRAL = 15u;
const uint OP_REINHARD = 16u;
const uint OP_CURVES = 17u;
const uint OP_CUBE = 18u;
const uint OP_SHAPED_CUBE = 19u;
const uint OP_VIGNETTE = 20u;
const uint OP_GRAIN = 21u;
const uint OP_DITHER = 22u;
const uint OP_BRIGHT = 23u;
const uint OP_KNEE = 24u;
const uint OP_ADD = 25u;
const uint OP_MIX = 26u;
const uint OP_BLEND = 27u;
const uint OP_WITHIN = 28u;
const uint OP_MASK = 29u;

const uint FIRST_OPERAND_OP = OP_ADD;

#include "tone.glsl"
#include "lookup.glsl"
#include "noise.glsl"

layout(binding = 10, rgba32f) writeonly uniform image2D history;

vec3 decode(vec3 c) {
    return mix(pow((c + 0.055) * (1.0 / 1.055), vec3(2.4)), c * (1.0 / 12.92), lessThanEqual(c, vec3(0.04045)));
}

vec3 encode(vec3 c) {
    return mix(1.055 * pow(max(c, 0.003), vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThanEqual(c, vec3(0.0031308)));
}

float linearDepth(float stored, vec4 k) {
    float depth = (k.x * stored + k.y) / (k.z * stored + k.w);
    return depth > 0.0 && !isinf(depth) ? depth : LARGEST;
}

vec4 pack10(vec4 c) {
    ivec4 v = ROUNDED(min(c, 1.0) * vec4(1023, 1023, 1023, 3));
    return bytesOf(v.r | v.g << 10 | v.b << 20 | v.a << 30);
}

// The floats of B10G11R11 are halves with no sign and with 4, 4 and 5 bits less.
// A driver that stores them may round towards zero, so they are rounded first.
vec3 nearest11(vec3 c) {
    const uvec3 UNIT = uvec3(1u << 17, 1u << 17, 1u << 18);
    return uintBitsToFloat(floatBitsToUint(min(c, vec3(65024, 65024, 64512))) + UNIT / 2u & ~(UNIT - 1u));
}

vec4 pack11(vec3 c) {
    ivec3 halves = ivec3(packHalf2x16(c.rr), packHalf2x16(c.gg), packHalf2x16(c.bb)) & 0x7fff;
    ivec3 v = halves >> ivec3(4, 4, 5);
    return bytesOf(v.r | v.g << 11 | v.b << 22);
}

vec3 lookUp(uint op, int at, vec3 c) {
    vec4 k0 = vectors[at], k1 = vectors[at + 1], k2 = vectors[at + 2], k3 = vectors[at + 3];
    int start = floatBitsToInt(k3.w) & 0x3fffffff;
    vec3 found = c;
    if (op != OP_CUBE) found = curves(start, k0.w, found * k0.xyz + k1.xyz);
    if (op != OP_CURVES) found = cube(start + ROUNDED(k0.w), k2.w, found * k2.xyz + k3.xyz);
    return clamp(mix(c, found, k1.w), 0.0, LARGEST);
}

vec4 aboveKnee(vec4 c, vec4 k) {
    float peak = max(max(max(c.r, c.g), c.b), 1e-6);
    c.rgb *= min(k.z / peak, 1.0);
    peak = max(min(peak, k.z), 1e-6);
    float bend = clamp(peak - k.x + k.y, 0.0, 2.0 * k.y);
    return c * min(max(bend * bend / (4.0 * k.y + 1e-9), peak - k.x) / peak, 1.0);
}

vec4 blend(vec4 under, vec4 over, vec4 k) {
    under.a = mix(under.a, 1.0, k.z);
    over = k.x * vec4(over.rgb, mix(over.a, 1.0, k.w));
    vec3 hidden = k.y == 0.0 ? under.rgb * over.a
                : k.y == 1.0 ? vec3(0)
                : k.y == 2.0 ? under.rgb * over.a + over.rgb * under.a - under.rgb * over.rgb
                : min(under.rgb, 1.0) * min(over.rgb, 1.0);
    return inRange(under + over - vec4(hidden, under.a * over.a));
}

float insideRectangle(vec2 place, vec4 rectangle, float steepness) {
    vec2 outside = max(max(rectangle.xy - place, place - rectangle.zw), 0.0);
    return 1.0 - smoothstep(0.0, 1.0, length(outside) * steepness);
}

// Runs one operation on pixel p of a grid. Its numbers start at vectors[at], and
// its operand, if it has one, is the given image.
vec4 operate(uint op, int at, int image, vec4 c, ivec2 p, ivec2 grid) {
    vec4 k = vectors[at];
    vec4 other = op == OP_TAKE_ALPHA || op >= FIRST_OPERAND_OP ? operand(image, p, grid) : vec4(0);

    if (op == OP_LIMIT) { c = inRange(c); c.a = clamp(c.a, k.y, k.x); }
    else if (op == OP_PREMULTIPLY) c.rgb *= c.a;
    else if (op == OP_UNPREMULTIPLY) c.rgb = min(c.rgb * (c.a > 1e-20 ? 1.0 / c.a : 0.0), LARGEST);
    else if (op == OP_DECODE) c.rgb = min(decode(c.rgb), LARGEST);
    else if (op == OP_ENCODE) c.rgb = encode(c.rgb);
    else if (op == OP_TAKE_ALPHA) c.a = other.a;
    else if (op == OP_SPREAD_ALPHA) c = inRange(c.aaaa);
    else if (op == OP_DEPTH) c = vec4(linearDepth(c.r, k));
    else if (op == OP_PACK10) c = pack10(k.x == 1.0 ? c.bgra : c);
    else if (op == OP_PACK11) c = k.x == 1.0 ? vec4(nearest11(c.rgb), 1) : pack11(nearest11(c.rgb));
    else if (op == OP_REMEMBER) imageStore(history, p, c);
    else if (op == OP_COLOR) c.rgb = clamp(c.rgb * k.x + (luma(c.rgb) * k.y + k.z), 0.0, LARGEST);
    else if (op == OP_ACES) c.rgb = aces(k.x * c.rgb);
    else if (op == OP_AGX) c.rgb = agx(k.x * c.rgb);
    else if (op == OP_NEUTRAL) c.rgb = neutral(k.x * c.rgb);
    else if (op == OP_REINHARD) c.rgb = k.x * c.rgb / (1.0 + k.x * c.rgb);
    else if (op >= OP_CURVES && op <= OP_SHAPED_CUBE) c.rgb = lookUp(op, at, c.rgb);
    else if (op == OP_VIGNETTE) c.rgb = mix(c.rgb, vectors[at + 1].rgb, k.x * smoothstep(k.y, 1.0, length((vec2(p) + 0.5) / vec2(grid) - 0.5) * sqrt(2.0)));
    else if (op == OP_GRAIN) c.rgb = min(c.rgb * (1.0 + 2.0 * k.x * cellNoise(vec2(p) * k.y, k.zw)), LARGEST);
    else if (op == OP_DITHER) c.rgb = clamp(c.rgb + k.x * whiteNoise(p, k.zw), 0.0, LARGEST);
    else if (op == OP_KNEE) c = aboveKnee(c, k);
    else if (op == OP_BRIGHT) c *= clamp(luma(c.rgb) - k.x, 0.0, 1.0);
    else if (op == OP_ADD) c = min(c + k.x * other, vec4(vec3(LARGEST), 1));
    else if (op == OP_MIX) c = c * (1.0 - k.x) + other * k.x;
    else if (op == OP_BLEND) c = blend(c, other, k);
    else if (op == OP_WITHIN) {
        vec4 fade = vectors[at + 1];
        float kept = fade.x + fade.y * insideRectangle(vec2(p) + 0.5, k, fade.z);
        c = c * kept + other * (1.0 - kept);
    } else if (op == OP_MASK) c *= k.x + k.y * min(other.r, 1.0);
    return c;
}
