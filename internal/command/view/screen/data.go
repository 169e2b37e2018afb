package screen

import (
	"cmp"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

// Data is an input that is shown in place of the result, and how its numbers become colours.
// The zero value is none.
type Data struct {
	name string
	kind float32 // as compose.comp counts
	unit [2]float32
}

// Name is the input's.
func (d Data) Name() string { return d.name }

// halfway is the pixels of motion that are shown at half strength.
const halfway = 8

// DataOf returns the way to show an input that is no colour. The median of depth is mid-grey.
func DataOf(name string, f compute.Frame) Data {
	switch passes.AuxInputNamed(name).Content {
	case passes.DepthContent:
		var depths []float64
		const samples = 64
		for i := range samples * samples {
			row := f.Planes[0].Pix[i/samples*f.Size.Y/samples*f.Planes[0].Stride:]
			if z := texelOf(row, f.Format, i%samples*f.Size.X/samples).stored[0]; z > 0 && z < 65504 {
				depths = append(depths, z)
			}
		}
		slices.Sort(depths)
		if depths == nil {
			depths = []float64{1}
		}
		return Data{name, 1, [2]float32{float32(1 / depths[len(depths)/2])}}
	case passes.MaskContent:
		return Data{name, 2, [2]float32{1}}
	case passes.SignedContent:
		return Data{name, 3, [2]float32{1, 1}}
	case passes.MotionContent:
		scale := cmp.Or(f.MotionScale, [2]float32{1, 1})
		return Data{name, 3, [2]float32{scale[0] / halfway, scale[1] / halfway}}
	}
	return Data{}
}
