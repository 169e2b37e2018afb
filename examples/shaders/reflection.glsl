// For Shadertoy: the bottom third mirrors the picture, as water does. vkfx apply -e shader=reflection.glsl IN OUT

void mainImage(out vec4 color, in vec2 place) {
    vec2 uv = place / iResolution.xy;
    float depth = max(1.0 / 3.0 - uv.y, 0.0);
    uv += depth * vec2(0.04 * sin(12.0 / (depth + 0.1) + 3.0 * iTime), 2.0);
    color = texture(iChannel0, uv) * (1.0 - depth);
}
