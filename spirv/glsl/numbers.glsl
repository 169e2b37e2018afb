// What the graph tells every built-in kernel. compute/hooks.go writes it.
//
// Constants 0 to 7 are the kernel's own. Those from 100 up are the graph's.

#extension GL_EXT_control_flow_attributes : require
#define UNROLLED [[unroll]] for
#define LOOPED [[dont_unroll]] for

layout(local_size_x_id = 100, local_size_y_id = 101) in;

// Hooks 0 to 3 act on what is loaded from those sources, and hook 4 on what is
// stored. Hook h ends at the slot in bits 6h to 6h+5, and the next begins there.
layout(constant_id = 102) const uint HOOKS = 0;
// A bit for each of the six images: sources 0 to 3, then the operations' two operands.
layout(constant_id = 103) const uint FILTERED = 0;  // may be read through the bilinear sampler
layout(constant_id = 104) const uint SAME_SIZE = 0; // an operand has the size of the pixels it meets
layout(constant_id = 105) const uint SOURCE = 0;    // how source 0 is held: a packing
layout(constant_id = 106) const uint TARGET = 0;    // how the target is held: a packing
layout(constant_id = 107) const uint RESULT = 0;    // RESULT_ bits

const uint RESULT_OPAQUE = 1u;     // alpha is 1, so the driver can drop its arithmetic
const uint RESULT_FREE_ALPHA = 2u; // alpha is data, not coverage
const uint RESULT_SIGNED = 4u;     // half way through a filter with negative lobes
const uint RESULT_HALF = 8u;       // the target holds half floats

const int STORE_HOOK = 4;
const int SLOT_VECTORS = 4;
const float LARGEST = 65504.0;

// Where a buffer keeps each channel, counted in samples, and the affine map
// between those samples and colour.
struct Packing {
    ivec4 offset, stride;
    mat4 matrix;
    vec4 bias;
};

layout(binding = 0, std140) uniform Numbers {
    ivec4 sizes[7]; // of the six images, then of the target
    Packing packings[2];
    vec4 vectors[1000]; // each slot's numbers, then the kernel's
};

// A software device would read these again on every turn of a loop.
ivec2 knownSizes[7] = {sizes[0].xy, sizes[1].xy, sizes[2].xy, sizes[3].xy, sizes[4].xy, sizes[5].xy, sizes[6].xy};
Packing sourcePacking = packings[0], targetPacking = packings[1];

int hookEnd(int hook) { return hook < 0 ? 0 : int(HOOKS >> (6 * hook)) & 63; }
ivec2 sizeOf(int image) { return knownSizes[image]; }
ivec2 targetSize() { return knownSizes[6]; }
vec4 args(int i) { return vectors[hookEnd(STORE_HOOK) * SLOT_VECTORS + i]; }
float arg(int i) { return args(i >> 2)[i & 3]; }

// The range that every effect takes and gives. NaN fails the comparison, so it
// becomes 0, which clamp() does not promise.
vec4 inRange(vec4 c) { return min(mix(vec4(0), c, greaterThan(c, vec4(0))), LARGEST); }

// Rounds to nearest, for |v| < 2^22, by letting the addition push the fraction
// out. A cast saturates, which Mesa does one lane at a time.
#define ROUNDED(v) (floatBitsToInt((v) + 12582912.0) - 0x4b400000)

float luma(vec3 c) { return dot(c, vec3(0.2125, 0.7154, 0.0721)); }
