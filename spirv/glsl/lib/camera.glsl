// The velocity that a camera gives a still scene. A point at (x, y) in -1..1 and at depth d was at reprojection
// * (x, y, 1) + parallax / d in the last frame, as homogeneous x, y and w. With an orthographic camera, d multiplies.

vec2 cameraMotion(ivec2 p, float depth, mat3 reprojection, vec3 parallax, bool orthographic) {
    vec2 size = vec2(pictureSize()), now = (vec2(p) + 0.5) / size * 2.0 - 1.0;
    vec3 before = reprojection * vec3(now, 1) + (orthographic ? parallax * depth : parallax / max(depth, 1e-9));
    return (before.xy / max(before.z, 1e-3) - now) * size * 0.5;
}
