// Horizon-based ambient occlusion, along a few slices around the view direction, which differ over a block of
// 4x4 pixels. The source is depth, and the result is the occlusion and 1 / depth. A point is its pixel's ray,
// whose z is 1, times its depth.
//
// A sample hides a slab behind it, not all that lies under its horizon. The slab is about as deep as the samples are
// apart, so a thin post, which few of them hit, hides on average what it should. It is deeper where the next sample
// shows that the surface goes on.
#version 450
#include "kernel.glsl"
#include "rows.glsl"

const int SLICES = 2, STEPS = 6;
const float PI = 3.14159265, NEAREST = 1e-6;

layout(constant_id = 0) const bool NORMALS = false;
layout(binding = 2) uniform sampler2D normals;
layout(push_constant) uniform Parameters {
    vec2 pixelRay; // what a ray gains from one pixel to the next
    float radius, maxPixels; // the second is in heights of a pixel
    bool orthographic;
    int normalStep;   // the normals' pixels to one of the source
    float normalBias; // what a component of 0 is stored as
};

vec2 gain = pixelRay;
float reach = radius, pixelLimit = maxPixels, spreading = orthographic ? 0.0 : 1.0;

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

// A given normal is leant towards the eye if it faces away. Where there is none, as on a background, depth serves.
vec3 normalAt(ivec2 p, float depth, vec3 ray, vec3 view) {
    if (NORMALS) {
        vec3 stored = pixel(normals, p * normalStep).xyz;
        stored = mix(stored, vec3(normalBias), equal(floatBitsToUint(stored) & INFINITY_BITS, uvec3(INFINITY_BITS)));
        vec3 given = clamp(stored - normalBias, -1e4, 1e4) * vec3(1, -1, -1);
        if (dot(given, given) > 0.25) {
            given = normalize(given);
            return normalize(given + view * max(0.05 - dot(given, view), 0.0));
        }
    }
    vec2 slope = vec2(slopeAlong(ivec2(1, 0), p, 1.0 / depth), slopeAlong(ivec2(0, 1), p, 1.0 / depth)) * depth / gain;
    return -normalize(vec3(slope, 1.0 - dot(slope, ray.xy)));
}

// The cosine of a point's angle over the surface, given as its distance along and its height.
float cosineOf(vec2 point) { return point.y > 0.0 ? point.x * inversesqrt(max(dot(point, point), 1e-20)) : 1.0; }

float occlusionAt(ivec2 p, float depth) {
    ivec2 size = pictureSize();
    float inverse = 1.0 / depth;
    gain = pixelRay * (spreading > 0.0 ? 1.0 : inverse);
    vec3 ray = vec3((vec2(p) + 0.5 - 0.5 * vec2(size)) * gain * spreading, 1), view = -normalize(ray);
    vec3 normal = normalAt(p, depth, ray, view);

    // Each row of a block has four directions far apart, and each direction's neighbours have other distances.
    int pattern = 4 * (p.x & 3) + (p.y & 3);
    float angle = (float(pattern) + 0.5) * (PI / 16.0 / SLICES), offset = (float(pattern * 7 & 15) + 0.5) / 16.0;
    vec2 direction = vec2(cos(angle), sin(angle));
    float pixels = min(reach * inverse / gain.y, pixelLimit), apart = max(pixels / STEPS, 1.0) * gain.y;
    float relative = reach * inverse, steep = 5.0 / (relative * relative);
    float facing = dot(normal, view), occlusion = 0.0;

    // SwiftShader takes minutes to compile these two loops if it is told to unroll them. Other drivers do so unasked.
    for (int slice = 0; slice < SLICES; slice++) {
        vec3 across = normalize(vec3(direction, 0) - view * dot(direction, view.xy));
        float leaning = dot(normal, across), lengthened = inversesqrt(max(facing * facing + leaning * leaning, 1e-12));
        vec3 tangent = (across * facing - view * leaning) * lengthened, up = normal * lengthened;
        vec2 stride = direction * vec2(gain.y / gain.x, 1);
        for (int side = -1; side <= 1; side += 2) {
            vec3 seen[STEPS]; // along the surface, over it, and how far within the radius
            UNROLLED (int i = 0; i < STEPS; i++) {
                float along = (float(i) + (side > 0 ? offset : 1.0 - offset)) / STEPS;
                ivec2 q = clamp(p + side * ROUNDED(stride * (1.0 + max(pixels - 1.0, 0.0) * along)), ivec2(0), size - 1);
                // In units of this pixel's depth. What is a rounding error above the surface lies on it.
                float farther = depthAt(q) * inverse - 1.0;
                vec3 to = ray * farther + vec3(vec2(q - p) * gain * (1.0 + spreading * farther), 0);
                seen[i] = vec3(float(side) * dot(to, tangent), dot(to, up) - 1e-4 * lengthened,
                    clamp(5.5 - dot(to, to) * steep, 0.0, 1.0));
            }
            vec2 away = vec2(float(side) * leaning, -facing) * (lengthened * apart);
            float horizon = 1.0, solid = 0.0;
            UNROLLED (int i = 0; i < STEPS; i++) {
                if (i + 1 < STEPS) solid = clamp(2.5 * seen[i + 1].y / max(seen[i].y, 0.1 * apart) - 1.0, 0.0, 1.0);
                float from = min(cosineOf(seen[i].xy + away * (1.5 + 5.0 * solid)), horizon);
                float to = min(cosineOf(seen[i].xy), from);
                float middle = 0.5 * (from + to), sine = sqrt(max(1.0 - middle * middle, 0.0));
                occlusion += (from - to) * seen[i].z * (facing * middle + float(side) * leaning * sine);
                horizon += (to - horizon) * seen[i].z;
            }
        }
        direction = mat2(cos(PI / SLICES), sin(PI / SLICES), -sin(PI / SLICES), cos(PI / SLICES)) * direction;
    }
    return clamp(occlusion / SLICES, 0.0, 1.0);
}

void shade(ivec2 p) {
    float depth = depthAt(p), occlusion = 0.0;
    if (depth < LARGEST_HALF) occlusion = occlusionAt(p, depth);
    store(p, vec4(occlusion, 1.0 / depth, 0, 1));
}
