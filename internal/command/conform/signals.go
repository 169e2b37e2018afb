package conform

import (
	"context"
	"math/rand/v2"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/internal/pixel"
)

// conversions are between SDR, which is ByFormat, and each kind of HDR.
var conversions = []struct {
	name     string
	from, to compute.Transfer
	want     func(reference.Pixel) reference.Pixel
}{
	{"PQ to SDR", compute.PQ, compute.ByFormat, reference.PQToSDR},
	{"HLG to SDR", compute.HLG, compute.ByFormat, reference.HLGToSDR},
	{"SDR to PQ", compute.ByFormat, compute.PQ, reference.SDRToPQ},
	{"SDR to HLG", compute.ByFormat, compute.HLG, reference.SDRToHLG},
}

func conversionRows(o compute.Options) (rows []Row) {
	for _, c := range conversions {
		rows = append(rows, Row{c.name, []Trial{{
			Effect: "copy", Layout: compute.Layout{Size: Sizes[5], Format: compute.RGBA16, Alpha: compute.Opaque, Transfer: c.from},
			Options: o, to: c.to, converted: c.want,
		}}})
	}
	return rows
}

// runConversion allows SDR a step of 8 bits, and HDR two of 10.
func (t Trial) runConversion(ctx context.Context, program *compute.Program, random *rand.Rand) (Result, error) {
	src, out := Frame(Noise(t.Layout, random), t.Layout), compute.Layout{Format: compute.RGBA16, Transfer: t.to}
	dst := compute.Frames{compute.Color: {Layout: out}}
	if err := program.Run(ctx, dst, compute.Frames{compute.Color: src}); err != nil {
		return Result{}, err
	}
	want := Image(src).Map(t.converted).Map(belowWhite)
	result := Result{reference.Steps(Image(dst[compute.Color]), want, want, 0), 1}
	if pixel.IsHDR(out) {
		result.Tolerance = 0.5
	}
	return result, nil
}
