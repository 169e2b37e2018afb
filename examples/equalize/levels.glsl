const int LEVELS = 256;

float lumaOf(vec3 c) { return dot(c, vec3(0.2126, 0.7152, 0.0722)); }
int levelOf(vec3 c) { return int(min(lumaOf(c), 1.0) * float(LEVELS - 1) + 0.5); }
