// The layout and the counts are those of scene.go.
const int LAMPS = 3, MARBLES = 3, WIRES = 3, BONES = 21, SPARK = LAMPS + MARBLES + WIRES, SHAPES = SPARK + 1 + BONES;
const int FLOOR = SHAPES; // its instance

struct Shape {
    vec4 from, to, color;
};

layout(binding = 0) uniform Scene {
    mat4 viewProjection, lastViewProjection;
    vec4 eye, haze, jitter;
    Shape shapes[SHAPES], lastShapes[SHAPES];
};
