#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in int object;
layout(location = 3) in vec4 now;
layout(location = 4) in vec4 before;
layout(location = 0) out vec4 result; // linear light, and the skin mask
layout(location = 1) out vec2 motion; // in clip space

// The sphere of a shape that is nearest to p.
vec4 nearest(Shape s, vec3 p) {
    vec3 axis = s.to.xyz - s.from.xyz;
    return mix(s.from, s.to, clamp(dot(p - s.from.xyz, axis) / (dot(axis, axis) + 1e-6), 0, 1));
}

// Bones lend each other their normals where they meet, so that they look like one body.
vec3 fleshNormal() {
    vec3 sum = vec3(0);
    for (int i = SHAPES - BONES; i < SHAPES; i++) {
        vec4 sphere = nearest(shapes[i], position);
        vec3 away = position - sphere.xyz;
        sum += normalize(away) * exp(-28 * (length(away) - sphere.w));
    }
    return normalize(sum);
}

// How much of a lamp is seen along the unit vector l, judged by how closely the ray passes each shape.
float unshadowed(vec3 p, vec3 l, float range) {
    float seen = 1;
    for (int i = LAMPS; i < SHAPES; i++) {
        Shape s = shapes[i];
        if (s.from.w < 0.02) continue; // a wire or a spark casts no shadow that shows
        vec3 start = s.from.xyz - p, axis = s.to.xyz - s.from.xyz, across = axis - l * dot(axis, l);
        vec4 sphere = mix(s.from, s.to, clamp(-dot(start, across) / (dot(across, across) + 1e-6), 0, 1));
        float along = clamp(dot(sphere.xyz - p, l), 0.01, range);
        float gap = distance(p + along * l, sphere.xyz) - sphere.w;
        seen = min(seen, smoothstep(-1, 1, gap / (0.05 * along)));
    }
    return seen;
}

// How much of the sky the shapes leave open.
float unoccluded(vec3 n) {
    float open = 1;
    for (int i = LAMPS; i <= LAMPS + MARBLES; i++) {
        vec4 sphere = nearest(shapes[i < LAMPS + MARBLES ? i : SHAPES - BONES], position); // the last is the wrist
        vec3 to = sphere.xyz - position;
        open *= 1 - max(dot(n, normalize(to)), 0) * min(sphere.w * sphere.w / dot(to, to), 1);
    }
    return open;
}

void main() {
    motion = before.xy / before.w - now.xy / now.w;
    vec3 n = normalize(normal), v = normalize(eye.xyz - position);
    vec2 pixel = fwidth(position.xz);
    vec4 color = shapes[min(object, SHAPES - 1)].color;
    if (object < LAMPS || object == SPARK) {
        result = vec4(color.rgb * (0.3 + 0.7 * max(dot(n, v), 0)), 0);
        return;
    }

    float gloss = 300, shine = 0.06;
    vec3 lifted = position + 0.03 * n;
    if (object == FLOOR) {
        // The tiles fade to their mean where a pixel spans them.
        vec2 side = clamp((abs(fract(position.xz / 2 + 0.25) - 0.5) - 0.25) * 4 / pixel, -1, 1) / (1 + pixel * pixel * 8);
        color = vec4(vec3(0.2, 0.21, 0.24) * (1 + 0.45 * side.x * side.y), 0);
        gloss = 160, shine = 0.04;
    } else if (color.a > 0) {
        // Fine bumps, lit with no wrap: all the softness comes from post-processing.
        vec3 q = 110 * position;
        n = normalize(fleshNormal() + 0.055 * sin(q + 2 * sin(0.83 * q.yzx + 1.7 * sin(0.61 * q.zxy))));
        gloss = 24, shine = 0.025;
    }

    float facing = max(dot(n, v), 0);
    vec3 light = color.rgb * mix(vec3(0.05, 0.04, 0.04), vec3(0.1, 0.14, 0.26), 0.5 + 0.5 * n.y) * unoccluded(n);
    light += haze.rgb * pow(max(1 - facing, 0), 3);
    for (int i = 0; i < LAMPS; i++) {
        vec3 to = shapes[i].from.xyz - position, l = normalize(to), h = normalize(l + v);
        float radius = shapes[i].from.w, range = length(to);
        float fresnel = mix(shine, 0.4, pow(max(1 - dot(h, v), 0), 5));
        float highlight = fresnel * (gloss + 8) / 8 * pow(max(dot(n, h), 0), gloss);
        // The lamps light more than their own brightness would, or their glow would drown the scene.
        vec3 arriving = 8 * shapes[i].color.rgb * radius * radius / (range * range + 0.5);
        light += arriving * max(dot(n, l), 0) * unshadowed(lifted, l, range) * (color.rgb + highlight);
    }
    result = vec4(mix(light, haze.rgb, smoothstep(3, 18, length(position))), color.a);
}
