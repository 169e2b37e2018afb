package conform

import (
	"context"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
)

// A conversion is between SDR, which is ByFormat, and a kind of HDR.
type conversion struct {
	name     string
	from, to compute.Transfer
	want     func(reference.Pixel) reference.Pixel
}

var conversions = []conversion{
	{"PQ to SDR", compute.PQ, compute.ByFormat, reference.PQToSDR},
	{"HLG to SDR", compute.HLG, compute.ByFormat, reference.HLGToSDR},
	{"SDR to PQ", compute.ByFormat, compute.PQ, reference.SDRToPQ},
	{"SDR to HLG", compute.ByFormat, compute.HLG, reference.SDRToHLG},
}

func (c conversion) row(o compute.Options) Row {
	l := compute.Layout{Size: image.Pt(129, 65), Format: compute.RGBA16, Alpha: compute.Opaque, Transfer: c.from}
	return Row{c.name, []Trial{{Effect: "copy", Layout: l, Options: o, custom: c.compare}}}
}

// compare allows SDR one step of 8 bits, and HDR two steps of 10 bits.
func (c conversion) compare(ctx context.Context, program *compute.Program, f *fixture) (Result, error) {
	want := f.input().Map(c.want).Map(reference.Pixel.Saturate)
	f.outputs[compute.Color] = compute.Frame{Layout: compute.Layout{Format: compute.RGBA16, Transfer: c.to}}
	out, err := f.run(ctx, program)
	if err != nil {
		return Result{}, err
	}
	result := Result{reference.Steps(Image(out), want, want, 0), 1}
	if c.to != compute.ByFormat {
		result.Tolerance = 0.5
	}
	return result, nil
}
