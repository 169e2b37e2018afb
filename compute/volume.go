package compute

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/internal/spv"
)

// MaxVolumeSide is the longest side of a 3D texture that every device takes.
const MaxVolumeSide = 256

// A Volume is a 3D texture. Like a [Table], it never changes and is uploaded once. It holds 32-bit floats if the
// device can filter those, and else halves.
type Volume struct{ texels *exec.Table }

// NewVolume copies texels, in which x changes fastest and z slowest.
func NewVolume(sides [3]int, texels []mgl32.Vec4) (*Volume, error) {
	if slices.Min(sides[:]) < 1 || slices.Max(sides[:]) > MaxVolumeSide || sides[0]*sides[1]*sides[2] != len(texels) {
		return nil, fmt.Errorf("a 3D texture has 1 to %d texels a side, and %v does not suit %d texels",
			MaxVolumeSide, sides, len(texels))
	}
	return &Volume{exec.NewVolume(slices.Clone(texels), sides)}, nil
}

// SampleVolume gives a 3D texture to a sampler3D.
func (n Node) SampleVolume(binding string, v *Volume, s device.Sampling) Node {
	d := n.open()
	if d == nil {
		return n
	}
	switch at := d.take(binding, spv.SampledImage, false); {
	case d.graph.err != nil:
	case v == nil || v.texels == nil || !s.Valid():
		d.fail(errors.New("a 3D texture must be made by NewVolume, and needs a known way of sampling"))
	case !d.Shader.Bindings[at].Volume:
		d.fail(fmt.Errorf("%q is not a sampler3D", binding))
	default:
		d.Reads = append(d.Reads, plan.Read{Binding: at, From: d.graph.Table((*Table)(v.texels)).node, Sampling: uint8(s)})
	}
	return n
}
