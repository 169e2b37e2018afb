package passes

// The names of the further inputs that effects read.
const (
	DepthInput  = "depth"
	MaskInput   = "mask"
	MotionInput = "motion" // see [compute.Graph.Motion]
)

// IsData reports whether the further input of that name is no colour.
func IsData(name string) bool { return name == DepthInput || name == MaskInput || name == MotionInput }
