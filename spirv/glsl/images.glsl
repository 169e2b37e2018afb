// Reading the six images, before any hook.

layout(binding = 1) uniform sampler2D image0;
layout(binding = 2) uniform sampler2D image1;
layout(binding = 3) uniform sampler2D image2;
layout(binding = 4) uniform sampler2D image3;
layout(binding = 5) uniform sampler2D image4;
layout(binding = 6) uniform sampler2D image5;

// Source 0 again, in the two forms that cost a software device less.
layout(binding = 7, rgba16f) readonly uniform image2D storedSource;
layout(binding = 8) readonly buffer PackedSource { uint sourceWords[]; };

float packedSample(int channel, ivec2 p) {
    int bytes = sampleBytes(SOURCE);
    int at = sourcePacking.offset[channel] + p.y * sourcePacking.stride[channel] + p.x * sampleStep(SOURCE, channel);
    uint word = sourceWords[at >> (3 - bytes)] >> (at * bytes * 8 & 31);
    return float(int(word) & (bytes == 2 ? 0xffff : 0xff));
}

// Where a pixel lies among the chroma samples, in quarters of one.
ivec2 chromaQuarters(ivec2 p, ivec2 shift) { return (p << (2 - shift)) - shift * (1 - cosited(SOURCE)); }

vec4 fromSamples(vec4 samples) { return max(sourcePacking.matrix * samples + sourcePacking.bias, 0.0); }

// Chroma is enlarged bilinearly.
float packedChroma(int channel, ivec2 p) {
    ivec2 shift = chromaShift(SOURCE);
    ivec2 quarters = chromaQuarters(p, shift);
    ivec2 last = (sizeOf(0) - 1) >> shift;
    ivec2 a = max(quarters >> 2, 0), b = min((quarters >> 2) + 1, last);
    vec2 t = vec2(quarters & 3) * 0.25;
    float rows[2];
    UNROLLED (int i = 0; i <= shift.y; i++) {
        int y = i == 0 ? a.y : b.y;
        rows[i] = packedSample(channel, ivec2(a.x, y));
        if (shift.x == 1) rows[i] = mix(rows[i], packedSample(channel, ivec2(b.x, y)), t.x);
    }
    return shift.y == 1 ? mix(rows[0], rows[1], t.y) : rows[0];
}

vec4 bytesOf(int word) { return vec4(ivec4(word, word >> 8, word >> 16, word >> 24) & 0xff) * (1.0 / 255.0); }

vec4 fetchSource(ivec2 p) {
    vec4 c = vec4(0);
    if (holder(SOURCE) == IN_SAMPLER) {
        c = texelFetch(image0, p, 0);
    } else if (holder(SOURCE) == IN_STORAGE) {
        c = imageLoad(storedSource, p);
    } else if (holder(SOURCE) == IN_WORDS) {
        c = bytesOf(int(sourceWords[p.y * sourcePacking.stride.x + p.x]));
    } else {
        UNROLLED (int i = 0; i < channels(SOURCE); i++)
            c[i] = i == 1 || i == 2 ? packedChroma(i, p) : packedSample(i, p);
        c = fromSamples(c);
    }
    return swapsRedAndBlue(SOURCE) ? c.bgra : c;
}

vec4 fetchOperand(int image, ivec2 p) {
    if (image == 4) return texelFetch(image4, p, 0);
    else return texelFetch(image5, p, 0);
}

vec4 fetch(int source, ivec2 p) {
    if (source == 0) return fetchSource(p);
    else if (source == 1) return texelFetch(image1, p, 0);
    else if (source == 2) return texelFetch(image2, p, 0);
    else return texelFetch(image3, p, 0);
}

bool isFiltered(int image) { return (FILTERED >> image & 1u) != 0u; }

vec4 filtered(int image, vec2 uv) {
    if (image == 0) return textureLod(image0, uv, 0);
    else if (image == 1) return textureLod(image1, uv, 0);
    else if (image == 2) return textureLod(image2, uv, 0);
    else if (image == 3) return textureLod(image3, uv, 0);
    else if (image == 4) return textureLod(image4, uv, 0);
    else return textureLod(image5, uv, 0);
}

// A place between texel centres. The whole part is kept apart so that a place
// on a centre gives its neighbour a weight of exactly 0, at any size.
struct Place {
    ivec2 texel;
    vec2 fraction;
};

// The place numerator / denominator, without an integer division.
Place placeAt(ivec2 numerator, ivec2 denominator) {
    vec2 inverse = 1.0 / vec2(denominator);
    ivec2 texel = ROUNDED(vec2(numerator) * inverse - 0.5);
    ivec2 rest = numerator - texel * denominator;
    ivec2 carry = ivec2(greaterThanEqual(rest, denominator)) - ivec2(lessThan(rest, ivec2(0)));
    return Place(texel + carry, vec2(rest - carry * denominator) * inverse);
}

// Where the centre of pixel p of one grid falls on another over the same picture.
Place placeOf(ivec2 p, ivec2 grid, ivec2 other) { return placeAt((2 * p + 1) * other - grid, 2 * grid); }

Place moved(Place place, vec2 texels) {
    vec2 to = place.fraction + clamp(texels, -1e6, 1e6);
    return Place(place.texel + ROUNDED(floor(to)), fract(to));
}

vec4 bilinearMix(vec4 corners[4], vec2 t) {
    vec2 s = 1.0 - t;
    return (corners[0] * s.x + corners[1] * t.x) * s.y + (corners[2] * s.x + corners[3] * t.x) * t.y;
}

// An operand, resampled to pixel p of a grid.
vec4 operand(int image, ivec2 p, ivec2 grid) {
    if ((SAME_SIZE >> image & 1u) != 0u) return inRange(fetchOperand(image, p));
    if (isFiltered(image)) return filtered(image, (vec2(p) + 0.5) * (1.0 / vec2(grid)));
    Place place = placeOf(p, grid, sizeOf(image));
    vec4 corners[4];
    UNROLLED (int i = 0; i < 4; i++)
        corners[i] = inRange(fetchOperand(image, clamp(place.texel + ivec2(i & 1, i >> 1), ivec2(0), sizeOf(image) - 1)));
    return bilinearMix(corners, place.fraction);
}
