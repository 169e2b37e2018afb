// A move of whole pixels: pixel p of the new picture is pixel origin + p.x right + p.y down
// of the old one, or else the background colour.

layout(constant_id = 1) const bool UNCOVERS = false; // whether any background shows
layout(push_constant) uniform Parameters {
    ivec2 oldSize, newSize;
    ivec2 origin, right, down;
    vec4 background;
};

// Copies, since a software device would reload uniforms on every loop iteration.
ivec2 before = oldSize, after = newSize, start = origin;
ivec4 axes = ivec4(right, down);
vec4 fill = background;

ivec2 oldPlace(ivec2 p) { return start + p.x * axes.xy + p.y * axes.zw; }
bool isIn(ivec2 p, ivec2 extent) { return all(lessThan(uvec2(p), uvec2(extent))); }
