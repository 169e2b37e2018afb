#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) flat out int object;
layout(location = 3) out vec4 now; // in clip space, without the jitter
layout(location = 4) out vec4 before;

// A shape is two hemispheres of RINGS rows, and one row that joins them.
const int SIDES = 32, RINGS = 8;
const float PI = 3.14159265;
const ivec2 CORNERS[6] = {ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 0), ivec2(1, 1), ivec2(0, 1)};

// Where this vertex lies on a shape.
vec3 placed(Shape s, out vec3 outwards) {
    ivec2 corner = CORNERS[gl_VertexIndex % 6];
    if (object == FLOOR) {
        outwards = vec3(0, 1, 0);
        return 80 * vec3(corner.x - 0.5, 0, 0.5 - corner.y);
    }
    int quad = gl_VertexIndex / 6, row = quad / SIDES + corner.y;
    bool upper = row > RINGS;
    float latitude = PI / 2 * (float(row - int(upper)) / RINGS - 1);
    float longitude = 2 * PI * ((quad + corner.x) % SIDES) / SIDES;

    vec3 up = s.from == s.to ? vec3(0, 1, 0) : normalize(s.to.xyz - s.from.xyz);
    vec3 right = normalize(cross(up, vec3(0, 0, 1)));
    outwards = cos(latitude) * (sin(longitude) * right + cos(longitude) * cross(right, up)) + sin(latitude) * up;
    vec4 end = upper ? s.to : s.from;
    return end.xyz + end.w * outwards;
}

void main() {
    object = gl_InstanceIndex;
    int shape = min(object, SHAPES - 1);
    before = lastViewProjection * vec4(placed(lastShapes[shape], normal), 1);
    position = placed(shapes[shape], normal);
    now = viewProjection * vec4(position, 1);
    gl_Position = now + jitter * now.w;
}
