// For kernels that work along one axis. A line is a row when AXIS is 0, and a
// column when it is 1. A group's x counts lines, whichever they are.

layout(constant_id = 0) const int AXIS = 0;

ivec2 onLine(int along, int line) { return AXIS == 0 ? ivec2(along, line) : ivec2(line, along); }
int groupAlong() { return int(gl_WorkGroupID[AXIS]); }
int groupAcross() { return int(gl_WorkGroupID[1 - AXIS]); }
int ownLine() { return groupAcross() * int(gl_WorkGroupSize.x) + int(gl_LocalInvocationID.x); }
int lineLength() { return pictureSize()[AXIS]; }
