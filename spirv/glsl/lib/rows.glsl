// Splits the target among invocations that treat one pixel at a time. A group
// takes steps of its own width to the right, which keeps a software
// device's reads in order and spreads the cost of starting a group. The whole
// group takes every step, so shade() is also called for pixels past the target.

layout(constant_id = 102) const int vkfxSteps = 1; // the planner sets it, unless the node has a tile

void shade(ivec2 p);

void main() {
    int width = int(gl_WorkGroupSize.x);
    int first = int(gl_WorkGroupID.x) * width * vkfxSteps, end = min(first + width * vkfxSteps, pictureSize().x);
    LOOPED (int x = first; x < end; x += width) shade(ivec2(x + gl_LocalInvocationID.x, gl_GlobalInvocationID.y));
}
