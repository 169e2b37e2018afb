package media

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/hdrfile"
	"github.com/vkfx/vkfx/passes"
)

// decodeHDR reads a file of floats. Depth comes from a depth channel and never from colour.
func (s Stills) decodeHDR(name string, r io.ReadSeeker, format hdrfile.Format, data bool) (Still, error) {
	q := hdrfile.Request{MaxSide: s.MaxSide, Layer: s.Layer}
	if s.toEXR {
		q.Keep, q.KeepAttributes, q.KeepChannels = true, s.KeepMetadata, s.KeepChannels
	}
	switch {
	case !data:
		q.Color, q.Depth, q.Motion, q.Layer = true, !s.Skip.Depth, !s.Skip.Motion, cmp.Or(s.channel, s.Layer)
	case s.role == passes.MotionInput:
		q.Color, q.Motion, q.Layer = format != hdrfile.EXR, true, s.channel
	case s.channel != "":
		q.Channel = s.channel
	default:
		q.Color, q.Depth = s.role == passes.MaskInput, s.role != passes.MaskInput
	}
	p, err := hdrfile.Decode(r, q)
	switch {
	case err != nil:
		return Still{}, Named(name, err)
	case p.Color == nil && p.Data == nil && p.Motion == nil:
		return Still{}, fmt.Errorf("%s has no depth channel: name one of %s, as in FILE#%s", name, strings.Join(p.Channels, ", "), p.Channels[0])
	}
	s.warn(name, p.Warnings)
	own := compute.Frames{}
	if p.Data != nil {
		own[passes.DepthInput] = frameOfRaster(p.Data)
	}
	if p.Motion != nil {
		motion := frameOfRaster(p.Motion)
		if p.MotionUp {
			motion.MotionScale = [2]float32{1, -1}
		}
		own[passes.MotionInput] = motion
	}
	if p.Color == nil && p.Motion != nil {
		return Still{Frame: own[passes.MotionInput]}, nil
	} else if p.Color == nil {
		return Still{Frame: own[passes.DepthInput]}, nil
	}
	still := Still{Frame: frameOfRaster(p.Color), Origin: originOf(RatioNear(float64(p.Aspect))), Passes: own}
	still.kept, still.Primaries, still.PixelAspect = p.Kept, p.Primaries, still.aspect().pixels()
	still.stored, still.radiance, still.exposure = still.Layout, format == hdrfile.Radiance, p.Exposure
	still.Rate, still.Timecode = frameRateNear(p.Timing.Rate), p.Timing.Timecode
	return still, nil
}

// frameRateNear takes a rate such as 23.976 for the NTSC rate that it is short for. For 0, it is unknown.
func frameRateNear(rate float64) Ratio {
	nominal := math.Round(rate)
	ntsc := Ratio{int64(nominal) * 1000, 1001}
	if nominal >= 24 && nominal <= 240 && math.Abs(rate-ntsc.Value()) < 0.005 {
		return ntsc
	}
	return RatioNear(rate)
}

func frameOfRaster(r *hdrfile.Raster) compute.Frame {
	format := [...]compute.Format{hdrfile.RGBAHalf: compute.RGBA16F, hdrfile.RGBAFloat: compute.RGBA32F, hdrfile.GrayFloat: compute.Gray32F}[r.Samples]
	f := compute.Frame{Layout: compute.Layout{Size: r.Size, Format: format, Alpha: compute.Premultiplied}}
	f.Planes[0] = (compute.Plane{Pix: r.Pix, Stride: len(r.Pix) / r.Size.Y})
	if r.Opaque {
		f.Alpha = compute.Opaque
	}
	return f
}

// rasterOf takes an unpadded frame of halves or floats.
func rasterOf(f compute.Frame) hdrfile.Raster {
	r, one := hdrfile.Raster{Size: f.Size, Samples: hdrfile.RGBAFloat, Pix: f.Planes[0].Pix, Opaque: true}, []byte{0, 0, 0x80, 0x3f}
	if f.Format == compute.RGBA16F {
		r.Samples, one = hdrfile.RGBAHalf, []byte{0, 0x3c}
	}
	for at := 3 * len(one); at < len(r.Pix) && r.Opaque; at += 4 * len(one) {
		r.Opaque = bytes.HasPrefix(r.Pix[at:], one)
	}
	return r
}
