// Splits the target among invocations that treat one pixel at a time. A group
// takes STEPS steps of its own width to the right, which keeps a software
// device's reads in order and spreads the cost of starting a group.

layout(constant_id = 0) const int STEPS = 1;

void shade(ivec2 p);

void main() {
    int width = int(gl_WorkGroupSize.x);
    ivec2 p = ivec2(gl_WorkGroupID.x * width * STEPS + gl_LocalInvocationID.x, gl_GlobalInvocationID.y);
    int end = min(p.x + width * STEPS, targetSize().x);
    if (p.y >= targetSize().y) return;
    LOOPED (; p.x < end; p.x += width) shade(p);
}
