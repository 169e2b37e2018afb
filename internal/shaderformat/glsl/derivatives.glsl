// Derivatives, as differences within each quad of 2×2 pixels. They must work after other quads have returned.
//
// The group is one row of invocations, of which each four in turn are a quad, and the built-in ids are redefined
// to match. With quad operations it covers vkfxQUAD_GROUP pixels. Without them it covers vkfxBARRIER_GROUP, and
// passes values through shared memory.
#extension GL_KHR_shader_subgroup_quad : require
layout(constant_id = 1) const bool vkfxQuadOperations = false;
shared vec4 vkfxvalues[vkfxBARRIER_GROUP.y][vkfxBARRIER_GROUP.x];

uvec2 vkfxgroup() {
    if (vkfxQuadOperations) return vkfxQUAD_GROUP;
    return vkfxBARRIER_GROUP;
}

uvec3 vkfxlocalID() {
    uvec2 size = vkfxgroup();
    uint index = gl_LocalInvocationID.x;
    // Only a pass that names its own group can have an odd one, which whole quads do not fill.
    if (((size.x | size.y) & 1u) != 0u) return uvec3(index % size.x, index / size.x, 0);
    uint quad = index / 4u, across = size.x / 2u;
    return uvec3(2u * uvec2(quad % across, quad / across) + (uvec2(index, index >> 1) & 1u), 0);
}
#define gl_LocalInvocationID vkfxlocalID()
#define gl_LocalInvocationIndex (vkfxlocalID().y * vkfxgroup().x + vkfxlocalID().x)
#define gl_GlobalInvocationID (gl_WorkGroupID * uvec3(vkfxgroup(), 1) + vkfxlocalID())
#define gl_WorkGroupSize uvec3(vkfxQUAD_GROUP, 1)

vec4 vkfxdifference(vec4 v, uvec2 along) {
    uvec2 own = gl_LocalInvocationID.xy, low = own & ~along;
    if (vkfxQuadOperations) {
        vec4 other = along.x == 1u ? subgroupQuadSwapHorizontal(v) : subgroupQuadSwapVertical(v);
        return own == low ? other - v : v - other;
    } else {
        uvec2 high = min(own | along, vkfxBARRIER_GROUP - 1u);
        barrier();
        vkfxvalues[own.y][own.x] = v;
        barrier();
        return vkfxvalues[high.y][high.x] - vkfxvalues[low.y][low.x];
    }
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
