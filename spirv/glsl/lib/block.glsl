// Loads the source in blocks along a row, which costs a packed one far fewer reads.

const int BLOCK = 8;

// The pixels of block at.x in row at.y. The block must start inside the image.
vec4[BLOCK] vkfx_fetchBlock(sampler2D image, const ivec2 at) {
    vec4 pixels[BLOCK];
    UNROLLED (int i = 0; i < BLOCK; i++) pixels[i] = vkfx_fetch(image, ivec2(at.x * BLOCK + i, at.y));
    return pixels;
}
