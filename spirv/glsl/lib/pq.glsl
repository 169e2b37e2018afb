// SMPTE ST 2084, between a signal and light as a share of 10,000 nits. Each macro serves a
// number or a vector.

const float PQ_M1 = 2610.0 / 16384.0, PQ_M2 = 2523.0 / 32.0;
const float PQ_C1 = 3424.0 / 4096.0, PQ_C2 = 2413.0 / 128.0, PQ_C3 = 2392.0 / 128.0;

#define PQ_FUNCTIONS(T) \
    T pqSignal(T light) { \
        T y = pow(clamp(light, 1e-20, 1.0), T(PQ_M1)); \
        return pow((PQ_C1 + PQ_C2 * y) / (1.0 + PQ_C3 * y), T(PQ_M2)); \
    } \
    T pqLight(T signal) { \
        T p = pow(clamp(signal, 1e-6, 1.0), T(1.0 / PQ_M2)); \
        return step(1e-6, signal) * pow(max(p - PQ_C1, 1e-4) / (PQ_C2 - PQ_C3 * p), T(1.0 / PQ_M1)); \
    }

PQ_FUNCTIONS(float)
PQ_FUNCTIONS(vec3)
