package media

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/tiff"
)

func frameOfTIFF(r *tiff.Raster) compute.Frame {
	f := compute.Frame{Layout: compute.Layout{
		Size: r.Size, Format: compute.RGBA32F,
		Alpha: [...]compute.Alpha{tiff.NoAlpha: compute.Opaque, tiff.Associated: compute.Premultiplied, tiff.Unassociated: compute.Straight}[r.Alpha],
	}}
	f.Planes[0] = (compute.Plane{Pix: r.Pix, Stride: r.Stride})
	if r.Sample == tiff.Half {
		f.Format = compute.RGBA16F
	}
	return f
}

// tiffOf takes an unpadded frame of halves or floats.
func tiffOf(f compute.Frame) tiff.Raster {
	r := tiff.Raster{Size: f.Size, Sample: tiff.Float, Alpha: tiff.Unassociated, Pix: f.Planes[0].Pix, Stride: len(f.Planes[0].Pix) / f.Size.Y}
	if f.Format == compute.RGBA16F {
		r.Sample = tiff.Half
	}
	if rasterOf(f).Opaque {
		r.Alpha = tiff.NoAlpha
	} else if f.Alpha == compute.Premultiplied {
		r.Alpha = tiff.Associated
	}
	return r
}

// redOf returns a frame of floats as the data that an EXR's channel would be.
func redOf(f compute.Frame) compute.Frame {
	data := compute.NewFrame(compute.Layout{Size: f.Size, Format: compute.Gray32F, Alpha: compute.Opaque})
	le, from, to := binary.LittleEndian, f.Planes[0].Pix, data.Planes[0].Pix
	for i := 0; i < len(to); i += 4 {
		if f.Format == compute.RGBA16F {
			le.PutUint32(to[i:], math.Float32bits(float16.Frombits(le.Uint16(from[2*i:])).Float32()))
		} else {
			copy(to[i:i+4], from[4*i:])
		}
	}
	return data
}
