// How much of a pixel lies in a rectangle that fades outwards. It needs the parameters topLeft,
// bottomRight and steepness.
float insideRect(ivec2 p) {
    vec2 pos = vec2(p) + 0.5, outside = max(max(topLeft - pos, pos - bottomRight), 0.0);
    return 1.0 - smoothstep(0.0, 1.0, length(outside * steepness));
}
