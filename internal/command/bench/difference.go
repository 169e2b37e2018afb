package bench

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/vkfx/vkfx/compute"
)

// A Difference compares two pictures as 16-bit premultiplied sRGB. Both fields are nil if their sizes differ.
type Difference struct {
	Largest *float64 `json:"max_difference"` // in any channel, in steps of 1/255
	PSNR    *float64 `json:"psnr_db"`        // of red, green and blue; nil if those are equal
}

// Differ runs one frame of each program, and compares the results.
func Differ(ctx context.Context, a, b *compute.Program, src compute.Frames) (Difference, error) {
	var frames [2]compute.Frame
	for i, program := range []*compute.Program{a, b} {
		dst := compute.Frames{compute.Color: {Layout: compute.Layout{Format: compute.RGBA16, Alpha: compute.Premultiplied}}}
		if err := program.Run(ctx, dst, src); err != nil {
			return Difference{}, err
		}
		frames[i] = dst[compute.Color]
	}
	if frames[0].Size != frames[1].Size {
		return Difference{}, nil
	}
	p, q := frames[0].Planes[0].Pix, frames[1].Planes[0].Pix
	var largest, squares float64
	for i := 0; i < len(p); i += 2 {
		d := (float64(binary.LittleEndian.Uint16(p[i:])) - float64(binary.LittleEndian.Uint16(q[i:]))) / math.MaxUint16
		largest = max(largest, math.Abs(d))
		if i%8 != 6 {
			squares += d * d
		}
	}
	d := Difference{Largest: new(255 * largest)}
	if squares > 0 {
		d.PSNR = new(10 * math.Log10(float64(3*len(p)/8)/squares))
	}
	return d, nil
}
