package bench

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A Picture is a subject's result as premultiplied sRGB. Only that of float frames goes past white.
type Picture struct{ frame compute.Frame }

// A Difference compares two pictures. Both fields are nil if their sizes differ.
type Difference struct {
	Largest *float64 `json:"max_difference"` // in any channel, in steps of 1/255
	PSNR    *float64 `json:"psnr_db"`        // of red, green and blue; nil if those are equal
}

// TakePicture returns a subject's second frame, in which histories have a part.
func TakePicture(ctx context.Context, dev *device.Device, s Subject, src compute.Frames) (*Picture, error) {
	program, err := s.load(dev)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	l := compute.Layout{Format: compute.RGBA16, Alpha: compute.Premultiplied}
	if pixel.Describe(src[compute.Color].Format).Float {
		l.Format, l.Transfer = compute.RGBA32F, compute.SRGB
	}
	dst := compute.Frames{compute.Color: {Layout: l}}
	for range 2 {
		if err := program.Run(ctx, dst, src); err != nil {
			return nil, err
		}
	}
	return &Picture{dst[compute.Color]}, nil
}

// sample returns the picture's sample i, with white at 1. One that is no number is far from all that are.
func (p *Picture) sample(i int) float64 {
	const farthest = 1e6
	pix := p.frame.Planes[0].Pix
	if p.frame.Format == compute.RGBA16 {
		return float64(binary.LittleEndian.Uint16(pix[2*i:])) / math.MaxUint16
	}
	v := float64(math.Float32frombits(binary.LittleEndian.Uint32(pix[4*i:])))
	if math.IsNaN(v) {
		return -2 * farthest
	}
	return min(max(v, -farthest), farthest)
}

// Compare returns how far another picture is from p.
func (p *Picture) Compare(other *Picture) Difference {
	size := p.frame.Size
	if size != other.frame.Size {
		return Difference{}
	}
	var largest, squares float64
	for i := range 4 * size.X * size.Y {
		d := p.sample(i) - other.sample(i)
		largest = max(largest, math.Abs(d))
		if i%4 != 3 {
			squares += d * d
		}
	}
	d := Difference{Largest: new(255 * largest)}
	if squares > 0 {
		d.PSNR = new(10 * math.Log10(float64(3*size.X*size.Y)/squares))
	}
	return d
}
