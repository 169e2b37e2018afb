// Makes a compute shader a vkfx effect. Write either of
//
//     vec4 mapPixel(vec4 color, ivec2 p) { return color; }
//     vec4 effect(ivec2 p) { return pixel(p); }
//
// and it is called for each pixel p, counted from the top left. The first costs no
// dispatch. Before the #include, define any of these:
//
//     VKFX_LINEAR         the picture is in linear light, whatever the working space
//     VKFX_ENCODED        the picture is sRGB-encoded, whatever the working space
//     VKFX_PREMULTIPLIED  colour is multiplied by alpha, as a blur needs
//     VKFX_SIGNED         with VKFX_PREMULTIPLIED, negative colour from floats is kept
//     VKFX_PLANES         video is given a plane at a time, as it is stored
//     VKFX_OWN_MAIN       you declare the group size and main(), and call store()
//     VKFX_MAP_PIXEL      you write mapPixel; needed only if you run the compiler yourself
//     VKFX_IN_RANGE       no result is NaN, and none of mapPixel's needs clamping
//
// Bindings 0 and 1, constants 1000 and up and names that start with vkfx are vkfx's.
#ifndef VKFX_GLSL
#define VKFX_GLSL 1

#if defined(VKFX_LINEAR)
layout(constant_id = 1000) const int vkfxSpace = 2;
#elif defined(VKFX_ENCODED)
layout(constant_id = 1000) const int vkfxSpace = 1;
#else
layout(constant_id = 1000) const int vkfxSpace = 0;
#endif
#ifdef VKFX_PREMULTIPLIED
layout(constant_id = 1001) const int vkfxPremultiplied = 1;
#endif
#ifdef VKFX_IN_RANGE
layout(constant_id = 1002) const int vkfxInRange = 1;
#endif
#ifdef VKFX_SIGNED
layout(constant_id = 1008) const int vkfxSigned = 1;
#endif
#ifdef VKFX_PLANES
layout(constant_id = 1009) const int vkfxPlanes = 1;
#endif

// Statements about the shader, and about its binding n, which is below 200.
#define VKFX_LEAD_IN(frames) layout(constant_id = 1003) const int vkfxLeadIn = frames
#define VKFX_GRID(w, h) layout(constant_id = 1004) const int vkfxGridWidth = w; layout(constant_id = 1005) const int vkfxGridHeight = h
#define VKFX_GRID_OF(n) layout(constant_id = 1006) const int vkfxGridOf = n
#define VKFX_DATA(n) layout(constant_id = 1100 + 4 * n) const int vkfxData##n = 1
#define VKFX_SHRINK(n, by) layout(constant_id = 1101 + 4 * n) const int vkfxShrink##n = by
#define VKFX_SIZE(n, w, h) layout(constant_id = 1102 + 4 * n) const int vkfxWidth##n = w; layout(constant_id = 1103 + 4 * n) const int vkfxHeight##n = h

layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba16f) writeonly uniform image2D target;

// The seams. Where a shader reaches an image only through them, the linker gives them
// other bodies, which also run the per-pixel effects before and after the shader.
ivec2 vkfx_size(sampler2D vkfxImage) { return textureSize(vkfxImage, 0); }
ivec2 vkfx_gridSize() { return imageSize(target); }
vec4 vkfx_fetch(sampler2D vkfxImage, const ivec2 vkfxAt) { return texelFetch(vkfxImage, clamp(vkfxAt, ivec2(0), textureSize(vkfxImage, 0) - 1), 0); }
void vkfx_store(const ivec2 vkfxAt, const vec4 vkfxColor) {
    if (all(lessThan(uvec2(vkfxAt), uvec2(imageSize(target))))) imageStore(target, vkfxAt, vkfxColor);
}

// The picture's width and height.
ivec2 pictureSize() { return vkfx_gridSize(); }

// Where the centre of pixel p lies, from 0 to 1 on each axis.
vec2 uvOf(ivec2 p) { return (vec2(p) + 0.5) / vec2(pictureSize()); }

// A texel. Outside the image, its edge is repeated.
vec4 pixel(sampler2D image, ivec2 p) { return vkfx_fetch(image, p); }
vec4 pixel(ivec2 p) { return vkfx_fetch(source, p); }

// A bilinear sample, which works for any format on any device.
vec4 sampleAt(sampler2D image, vec2 uv) {
    vec2 place = clamp(uv, 0.0, 1.0) * vec2(vkfx_size(image)) - 0.5, t = fract(place);
    ivec2 p = ivec2(floor(place));
    return mix(mix(pixel(image, p), pixel(image, p + ivec2(1, 0)), t.x), mix(pixel(image, p + ivec2(0, 1)), pixel(image, p + 1), t.x), t.y);
}
vec4 sampleAt(vec2 uv) { return sampleAt(source, uv); }

// Writes a pixel of the result, unless it lies outside the picture.
void store(ivec2 p, vec4 color) { vkfx_store(p, color); }

#if defined(VKFX_MAP_PIXEL)
layout(local_size_x = 16, local_size_y = 8) in;
vec4 mapPixel(vec4 color, ivec2 p);
vec4 vkfxMap(const vec4 color, const ivec2 p) { return mapPixel(color, p); }
void vkfxRun() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(p, pictureSize()))) store(p, vkfxMap(pixel(p), p));
}
void main() { vkfxRun(); }
#elif !defined(VKFX_OWN_MAIN)
layout(local_size_x = 16, local_size_y = 8) in;
vec4 effect(ivec2 p);
// vkfx sets this for a shader that writes by itself, and so would count the pixels past the edge.
layout(constant_id = 1007) const bool vkfxSkipsOutside = false;
void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (vkfxSkipsOutside) {
        if (any(greaterThanEqual(p, pictureSize()))) return;
    }
    store(p, effect(p));
}
#endif
#endif
