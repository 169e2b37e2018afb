package passes

import (
	"slices"

	"github.com/vkfx/vkfx/compute"
)

// The names of the auxiliary inputs that the built-in effects read.
const (
	DepthInput    = "depth"
	MaskInput     = "mask"
	MotionInput   = "motion" // see [compute.Graph.Motion]
	ReactiveInput = "reactive"
	NormalInput   = "normal"
)

// auxInputs is all that shaders' bindings and the commands know of these inputs. To add one, add a row.
var auxInputs = []AuxInput{
	{
		Name: DepthInput, Content: compute.DepthContent, Help: "linear distance from the camera", InEXR: true,
		Scale: func(l *compute.Layout, factor float32) { l.DepthScale = factor },
	},
	{Name: MaskInput, Content: compute.MaskContent, Help: "an effect's strength, from 0 to 1"},
	{Name: MotionInput, Content: compute.MotionContent, Help: "velocity in pixels, towards the previous frame", InEXR: true},
	{Name: ReactiveInput, Content: compute.MaskContent, Help: "how little taa may trust its history, from 0 to 1"},
	{Name: NormalInput, Content: compute.SignedContent, Help: "normals in view space: x right, y up and z towards the camera"},
}

// An AuxInput describes an auxiliary input: an image that effects read besides the picture.
type AuxInput struct {
	Name    string
	Content compute.Content
	Help    string // what its values mean
	InEXR   bool   // whether it is found beside a render's colour, as only depth and motion can be

	// Scale, if set, makes frames of a layout read as multiplied by a factor. The commands then have --NAME-scale.
	Scale func(l *compute.Layout, factor float32)
}

// AuxInputs lists the built-in auxiliary inputs.
func AuxInputs() []AuxInput { return slices.Clone(auxInputs) }

// AuxInputNamed describes an input. An effect may also read one under a name of its own, which counts as colour.
func AuxInputNamed(name string) AuxInput {
	for _, in := range auxInputs {
		if in.Name == name {
			return in
		}
	}
	return AuxInput{Name: name}
}

// IsData reports whether the input holds something other than colour.
func (in AuxInput) IsData() bool { return in.Content != compute.ColorContent }

// Read returns the input. Data follows the crops, flips and rotations that the picture has been through.
func (in AuxInput) Read(g *compute.Graph, picture compute.Image) compute.Image {
	switch in.Content {
	case compute.DepthContent:
		return g.Follow(g.Depth(in.Name), picture)
	case compute.MaskContent:
		return g.Follow(g.Data(in.Name), picture)
	case compute.MotionContent:
		return g.Motion(in.Name, picture)
	case compute.SignedContent:
		return g.Follow(g.Signed(in.Name), picture)
	default:
		return g.Matched(g.Input(in.Name), picture)
	}
}
