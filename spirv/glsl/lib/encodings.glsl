// The transfer functions, between a picture's encoded values and light in which white is 1.
// They need powers.glsl, pq.glsl and a float called number.

const int SRGB = 0, GAMMA = 1, PQ = 2, HLG = 3;
layout(constant_id = 1) const int TRANSFER = SRGB;

const float HLG_A = 0.17883277, HLG_B = 0.28466892, HLG_C = 0.55991073;

// A display of 1,000 nits multiplies the scene by a power of this.
float hlgLuminance(vec3 c) { return max(dot(c, vec3(0.2627, 0.6780, 0.0593)), 1e-12); }

vec3 decoded(vec3 v) {
    if (TRANSFER == PQ) return pqLight(v) * (10000.0 / number);
    if (TRANSFER == GAMMA) return sign(v) * pow(clamp(v, 1e-10, 1e3), vec3(number));
    if (TRANSFER == HLG) {
        v = clamp(v, 0.0, 1.0);
        vec3 scene = mix((exp((v - HLG_C) / HLG_A) + HLG_B) / 12.0, v * v / 3.0, lessThanEqual(v, vec3(0.5)));
        return scene * (pow(hlgLuminance(scene), 0.2) * 1000.0 / number);
    }
    return mix(decodingPower((v + 0.055) * (1.0 / 1.055)), v * (1.0 / 12.92), lessThanEqual(v, vec3(0.04045)));
}

vec3 encoded(vec3 c) {
    if (TRANSFER == PQ) return sign(c) * pqSignal(c * (number / 10000.0));
    if (TRANSFER == GAMMA) return min(sign(c) * pow(max(c, 1e-30), vec3(1.0 / number)), 1e3);
    if (TRANSFER == HLG) {
        c *= number / 1000.0;
        vec3 scene = clamp(c * pow(hlgLuminance(c), -1.0 / 6.0), 0.0, 1.0);
        return mix(HLG_A * log(max(12.0 * scene - HLG_B, 0.5)) + HLG_C,
            sqrt(3.0 * scene), lessThanEqual(scene, vec3(1.0 / 12.0)));
    }
    return mix(1.055 * encodingPower(max(c, 0.003)) - 0.055, c * 12.92, lessThanEqual(c, vec3(0.0031308)));
}
