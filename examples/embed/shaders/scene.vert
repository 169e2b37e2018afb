#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) flat out int object;

// A shape is two hemispheres of RINGS rows, and one row that joins them.
const int SIDES = 32, RINGS = 8;
const float PI = 3.14159265;
const ivec2 CORNERS[6] = {ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 0), ivec2(1, 1), ivec2(0, 1)};

void main() {
    object = gl_InstanceIndex;
    ivec2 corner = CORNERS[gl_VertexIndex % 6];
    if (object == FLOOR) {
        position = 80 * vec3(corner.x - 0.5, 0, 0.5 - corner.y);
        normal = vec3(0, 1, 0);
    } else {
        Shape s = shapes[object];
        int quad = gl_VertexIndex / 6, row = quad / SIDES + corner.y;
        bool upper = row > RINGS;
        float latitude = PI / 2 * (float(row - int(upper)) / RINGS - 1);
        float longitude = 2 * PI * ((quad + corner.x) % SIDES) / SIDES;

        vec3 up = s.from == s.to ? vec3(0, 1, 0) : normalize(s.to.xyz - s.from.xyz);
        vec3 right = normalize(cross(up, vec3(0, 0, 1)));
        normal = cos(latitude) * (sin(longitude) * right + cos(longitude) * cross(right, up)) + sin(latitude) * up;
        vec4 end = upper ? s.to : s.from;
        position = end.xyz + end.w * normal;
    }
    gl_Position = viewProjection * vec4(position, 1);
}
