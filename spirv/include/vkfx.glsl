// Makes a compute shader a vkfx effect. Write
//
//     vec4 effect(ivec2 p) { return pixel(p); }
//
// and it is called once for each pixel p, counted from the top left. Before the
// #include, define any of these:
//
//     VKFX_LINEAR         the picture is in linear light, whatever the working space
//     VKFX_ENCODED        the picture is sRGB-encoded, whatever the working space
//     VKFX_PREMULTIPLIED  colour is multiplied by alpha, as a blur needs
//     VKFX_OWN_MAIN       you declare the group size and main(), and call store()
//
// Bindings 0 and 1 and constants 1000 and up are vkfx's.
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

layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba16f) writeonly uniform image2D target;

// The picture's width and height.
ivec2 pictureSize() { return imageSize(target); }

// Where the centre of pixel p lies, from 0 to 1 on each axis.
vec2 uvOf(ivec2 p) { return (vec2(p) + 0.5) / vec2(pictureSize()); }

// A texel. Outside the image, its edge is repeated.
vec4 pixel(sampler2D image, ivec2 p) { return texelFetch(image, clamp(p, ivec2(0), textureSize(image, 0) - 1), 0); }
vec4 pixel(ivec2 p) { return pixel(source, p); }

// A bilinear sample, which works for any format on any device.
vec4 sampleAt(sampler2D image, vec2 uv) {
    vec2 place = clamp(uv, 0.0, 1.0) * vec2(textureSize(image, 0)) - 0.5, t = fract(place);
    ivec2 p = ivec2(floor(place));
    return mix(mix(pixel(image, p), pixel(image, p + ivec2(1, 0)), t.x), mix(pixel(image, p + ivec2(0, 1)), pixel(image, p + 1), t.x), t.y);
}
vec4 sampleAt(vec2 uv) { return sampleAt(source, uv); }

// Writes a pixel of the result, unless it lies outside the picture.
void store(ivec2 p, vec4 color) {
    if (all(greaterThanEqual(p, ivec2(0))) && all(lessThan(p, pictureSize()))) imageStore(target, p, color);
}

#ifndef VKFX_OWN_MAIN
layout(local_size_x = 16, local_size_y = 8) in;
vec4 effect(ivec2 p);
void main() { store(ivec2(gl_GlobalInvocationID.xy), effect(ivec2(gl_GlobalInvocationID.xy))); }
#endif
#endif
