// The result, behind the two seams that let later per-pixel work run in the store. Names that
// do not start with vkfx belong to the shader, so vkfx.glsl cannot serve.
layout(binding = 1, rgba16f) writeonly uniform image2D out_image;
ivec2 vkfx_gridSize() { return imageSize(out_image); }
void vkfx_store(const ivec2 vkfxAt, const vec4 vkfxColor) {
    if (all(lessThan(uvec2(vkfxAt), uvec2(imageSize(out_image))))) imageStore(out_image, vkfxAt, vkfxColor);
}
#define imageStore(image, at, color) vkfx_store(at, color)
#define imageSize(image) vkfx_gridSize()

// No image has mipmaps, and only a fragment shader may give a bias.
vec4 vkfxtexture(sampler2D s, vec2 uv) { return textureLod(s, uv, 0.0); }
vec4 vkfxtexture(sampler2D s, vec2 uv, float bias) { return textureLod(s, uv, 0.0); }
vec4 vkfxtexture(sampler3D s, vec3 uvw) { return textureLod(s, uvw, 0.0); }
#define texture vkfxtexture
