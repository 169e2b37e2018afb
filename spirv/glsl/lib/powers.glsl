// The powers of the sRGB curve. A GPU has instructions for pow, but it takes a software
// device 75. With ARITHMETIC, a float's bits give a root within 4%, and a polynomial in
// what that leaves brings the power within 5e-7, as near as pow comes.

layout(constant_id = 0) const bool ARITHMETIC = false;

// x^(12/5), for x from 0.05 to 1e10.
vec3 decodingPower(vec3 x) {
    if (!ARITHMETIC) return pow(x, vec3(2.4));
    vec3 root = intBitsToFloat(0x4c2b1030 - (floatBitsToInt(x) >> 16) * 13107); // x^(-1/5)
    vec3 near = x * root, square = root * root, e = near * (square * square) - 1.0;
    return near * near * near
        * ((((((-0.35804033 * e + 0.38672009) * e - 0.41582924) * e + 0.47988402) * e - 0.60000053) * e) + 1.0000001);
}

// x^(5/12), for x from 0.002 to 1e10.
vec3 encodingPower(vec3 x) {
    if (!ARITHMETIC) return pow(x, vec3(1.0 / 2.4));
    vec3 second = sqrt(x), fourth = sqrt(second);
    vec3 root = intBitsToFloat(0x54a1bbe0 - (floatBitsToInt(fourth) >> 16) * 21845); // fourth^(-1/3)
    vec3 e = fourth * root * (root * root) - 1.0;
    return second * root * ((((0.14590459 * e - 0.17459207) * e + 0.22221439) * e - 0.33332844) * e + 1.0);
}
