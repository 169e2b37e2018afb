// Differences within each 2×2 pixels, which a compute shader can only get through shared memory.
shared vec4 vkfxquads[gl_WorkGroupSize.y][gl_WorkGroupSize.x];
vec4 vkfxdifference(vec4 v, uvec2 along) {
    uvec2 own = gl_LocalInvocationID.xy, low = own & ~along, high = min(own | along, gl_WorkGroupSize.xy - 1u);
    barrier();
    vkfxquads[own.y][own.x] = v;
    barrier();
    return vkfxquads[high.y][high.x] - vkfxquads[low.y][low.x];
}
#define vkfxDERIVATIVES(T, wide) \
    T vkfxdFdx(T v) { return T(vkfxdifference(wide, uvec2(1, 0))); } \
    T vkfxdFdy(T v) { return T(vkfxdifference(wide, uvec2(0, 1))); } \
    T vkfxfwidth(T v) { return abs(vkfxdFdx(v)) + abs(vkfxdFdy(v)); }
vkfxDERIVATIVES(float, vec4(v))
vkfxDERIVATIVES(vec2, v.xyxy)
vkfxDERIVATIVES(vec3, v.xyzz)
vkfxDERIVATIVES(vec4, v)
#define dFdx vkfxdFdx
#define dFdy vkfxdFdy
#define fwidth vkfxfwidth
#define dFdxFine vkfxdFdx
#define dFdyFine vkfxdFdy
#define fwidthFine vkfxfwidth
#define dFdxCoarse vkfxdFdx
#define dFdyCoarse vkfxdFdy
#define fwidthCoarse vkfxfwidth
