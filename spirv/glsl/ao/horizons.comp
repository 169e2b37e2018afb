// Horizon-based ambient occlusion, along a few slices around the view direction, which differ over a block of
// 4x4 pixels. The source is depth, and the result is the occlusion and 1 / depth. A point is its pixel's ray,
// whose z is 1, times its depth.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

const int SLICES = 2, STEPS = 4;
const float PI = 3.14159265, NEAREST = 1e-6;

layout(push_constant) uniform Parameters {
    vec2 pixelRay; // what a ray gains from one pixel to the next
    float radius, maxPixels; // the second is in heights of a pixel
};

vec2 gain = pixelRay;
float reach = radius, pixelLimit = maxPixels;

float depthAt(ivec2 p) { return clamp(pixel(p).r, NEAREST, LARGEST_HALF); }

// Over a plane, 1 / depth is linear. Its slope comes from the side on which it is more nearly so.
float slopeAlong(ivec2 axis, ivec2 p, float own) {
    vec2 near = 1.0 / vec2(depthAt(p - axis), depthAt(p + axis)), bend = vec2(1);
    // Sides that agree within about a degree are both right.
    if (abs(near.x + near.y - 2.0 * own) > 0.02 * own * gain.y) {
        bend = abs(2.0 * near - 1.0 / vec2(depthAt(p - 2 * axis), depthAt(p + 2 * axis)) - own) * (1.0 / own) + 1e-5;
        bend *= bend;
    }
    ivec2 before = p * axis, after = (pictureSize() - 1 - p) * axis;
    float share = before == ivec2(0) ? 1.0 : after == ivec2(0) ? 0.0 : bend.x / (bend.x + bend.y);
    return mix(own - near.x, near.y - own, share);
}

float occlusionAt(ivec2 p, float depth) {
    ivec2 size = pictureSize();
    float inverse = 1.0 / depth;
    vec3 ray = vec3((vec2(p) + 0.5 - 0.5 * vec2(size)) * gain, 1), view = -normalize(ray);
    vec2 slope = vec2(slopeAlong(ivec2(1, 0), p, inverse), slopeAlong(ivec2(0, 1), p, inverse)) * depth / gain;
    vec3 normal = -normalize(vec3(slope, 1.0 - dot(slope, ray.xy)));

    // Each row of a block has four directions far apart, and each direction's neighbours have other distances.
    int pattern = 4 * (p.x & 3) + (p.y & 3);
    float angle = (float(pattern) + 0.5) * (PI / 16.0 / SLICES), offset = (float(pattern * 7 & 15) + 0.5) / 16.0;
    vec2 direction = vec2(cos(angle), sin(angle));
    float pixels = min(reach * inverse / gain.y, pixelLimit);
    float relative = reach * inverse, steep = 5.0 / (relative * relative);
    float facing = dot(normal, view), occlusion = 0.0;

    UNROLLED (int slice = 0; slice < SLICES; slice++) {
        vec3 across = normalize(vec3(direction, 0) - view * dot(direction, view.xy));
        float leaning = dot(normal, across), lengthened = inversesqrt(max(facing * facing + leaning * leaning, 1e-12));
        vec3 tangent = (across * facing - view * leaning) * lengthened, up = normal * lengthened;
        vec2 stride = direction * vec2(gain.y / gain.x, 1);
        UNROLLED (int side = -1; side <= 1; side += 2) {
            float horizon = 1.0; // the cosine of the horizon's angle over the surface
            UNROLLED (int i = 0; i < STEPS; i++) {
                float along = (float(i) + (side > 0 ? offset : 1.0 - offset)) / STEPS;
                ivec2 q = clamp(p + side * ROUNDED(stride * (1.0 + max(pixels - 1.0, 0.0) * along)), ivec2(0), size - 1);
                // In units of this pixel's depth. What is a rounding error above the surface lies on it.
                vec3 to = vec3(ray.xy + vec2(q - p) * gain, 1) * (depthAt(q) * inverse) - ray;
                vec2 seen = vec2(float(side) * dot(to, tangent), dot(to, up) - 1e-4 * lengthened);
                float cosine = seen.x * inversesqrt(max(dot(seen, seen), 1e-20));
                float within = clamp(5.5 - dot(to, to) * steep, 0.0, 1.0);
                horizon = min(horizon, seen.y > 0.0 ? 1.0 + (cosine - 1.0) * within : 1.0);
            }
            horizon = max(horizon, -1.0);
            float squared = 1.0 - horizon * horizon;
            occlusion += horizon < 1.0
                ? facing * squared + float(side) * leaning * (acos(horizon) - horizon * sqrt(squared)) : 0.0;
        }
        direction = mat2(cos(PI / SLICES), sin(PI / SLICES), -sin(PI / SLICES), cos(PI / SLICES)) * direction;
    }
    return clamp(occlusion * (0.5 / SLICES), 0.0, 1.0);
}

void shade(ivec2 p) {
    float depth = depthAt(p), occlusion = 0.0;
    if (depth < LARGEST_HALF) occlusion = occlusionAt(p, depth);
    store(p, vec4(occlusion, 1.0 / depth, 0, 1));
}
