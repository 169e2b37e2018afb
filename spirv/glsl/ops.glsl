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
const uint OP_REMEMBER = 9u;
const uint OP_COLOR = 10u;
const uint OP_BRIGHT = 11u;
const uint OP_ADD = 12u;
const uint OP_MIX = 13u;

const uint FIRST_OPERAND_OP = OP_ADD;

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

// Runs one operation on pixel p of a grid. Its numbers start at vectors[at], and
// its operand, if it has one, is the given image.
vec4 operate(uint op, int at, int image, vec4 c, ivec2 p, ivec2 grid) {
    vec4 k = vectors[at];
    vec4 other = op == OP_TAKE_ALPHA || op >= FIRST_OPERAND_OP ? operand(image, p, grid) : vec4(0);

    if (op == OP_LIMIT) { c = inRange(c); c.a = min(c.a, k.x); }
    else if (op == OP_PREMULTIPLY) c.rgb *= c.a;
    else if (op == OP_UNPREMULTIPLY) c.rgb = min(c.rgb * (c.a > 1e-20 ? 1.0 / c.a : 0.0), LARGEST);
    else if (op == OP_DECODE) c.rgb = min(decode(c.rgb), LARGEST);
    else if (op == OP_ENCODE) c.rgb = encode(c.rgb);
    else if (op == OP_TAKE_ALPHA) c.a = other.a;
    else if (op == OP_SPREAD_ALPHA) c = inRange(c.aaaa);
    else if (op == OP_DEPTH) c = vec4(linearDepth(c.r, k));
    else if (op == OP_REMEMBER) imageStore(history, p, c);
    else if (op == OP_COLOR) c.rgb = clamp(c.rgb * k.x + (luma(c.rgb) * k.y + k.z), 0.0, LARGEST);
    else if (op == OP_BRIGHT) c *= clamp(luma(c.rgb) - k.x, 0.0, 1.0);
    else if (op == OP_ADD) c = min(c + k.x * other, vec4(vec3(LARGEST), 1));
    else if (op == OP_MIX) c = c * (1.0 - k.x) + other * k.x;
    return c;
}
