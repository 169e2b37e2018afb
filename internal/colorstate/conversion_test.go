package colorstate

import (
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/pixel"
)

var (
	straight8      = pixel.Layout{}
	premultiplied8 = pixel.Layout{Alpha: pixel.Premultiplied}
	opaque8        = pixel.Layout{Alpha: pixel.Opaque}
	displayP3      = pixel.Layout{Primaries: pixel.DisplayP3}
	video          = pixel.Layout{Format: pixel.YUV420}
	hdr10          = pixel.Layout{Format: pixel.YUV420, Transfer: pixel.PQ}
	hlg            = pixel.Layout{Format: pixel.YUV420, Transfer: pixel.HLG}
	brightHDR10    = pixel.Layout{Format: pixel.YUV420, Transfer: pixel.PQ, Nits: pixel.Nits{Peak: 4000}}
	render         = pixel.Layout{Format: pixel.RGBA16F, Alpha: pixel.Premultiplied}
	scRGB          = pixel.Layout{Format: pixel.RGBA16F, Transfer: pixel.ScRGB, Alpha: pixel.Opaque}
)

func names(c *Conversion) string {
	var all []string
	for _, s := range c.Steps {
		all = append(all, s.Name)
	}
	return strings.Join(all, ", ")
}

func TestStepsFromAnInputToAnOutput(t *testing.T) {
	for _, row := range []struct {
		in, out pixel.Layout
		want    string
		label   pixel.Alpha
	}{
		{straight8, straight8, "", pixel.Straight},
		{opaque8, straight8, "", pixel.Opaque},
		{straight8, premultiplied8, "premultiply", pixel.Premultiplied},
		{premultiplied8, straight8, "cover emission", pixel.Straight},
		{straight8, video, "premultiply", pixel.Straight},
		{straight8, pixel.Layout{Alpha: pixel.OverBlack}, "premultiply, clamp", pixel.Opaque},
		{pixel.Layout{Alpha: pixel.DataAlpha}, straight8, "", pixel.DataAlpha},
		{displayP3, straight8, "to linear, primaries, to sRGB", pixel.Straight},
		{render, render, "", pixel.Premultiplied},
		{render, straight8, "clamp, cover emission, to sRGB", pixel.Straight},
		{render, pixel.Layout{Nits: pixel.Nits{Peak: 100}}, "clamp, bt2390, cover emission, to sRGB", pixel.Straight},
		{hdr10, hdr10, "", pixel.Straight},
		{hdr10, video, "to linear, primaries, bt2390, to sRGB", pixel.Straight},
		{video, hdr10, "to linear, primaries, to PQ", pixel.Straight},
		{hdr10, hlg, "to linear, to HLG", pixel.Straight},
		{brightHDR10, hlg, "to linear, bt2390, to HLG", pixel.Straight},
		{scRGB, scRGB, "clamp, from scRGB, clamp, to scRGB", pixel.Opaque},
		{pixel.Layout{VideoRange: true}, pixel.Layout{VideoRange: true}, "to full range, to video range", pixel.Straight},
	} {
		c := &Conversion{State: Of(row.in), Working: SpaceOf(row.in)}
		c.DecodeInput(row.in)
		label, _ := c.ToOutput(row.out, false)
		c.EncodeOutput(row.out)
		if got := names(c); got != row.want || label != row.label {
			t.Errorf("%+v to %+v: got %q and alpha %d, want %q and %d", row.in, row.out, got, label, row.want, row.label)
		}
	}
}

func TestStepsBetweenEffects(t *testing.T) {
	straight := func(s Space) func(*Conversion) { return func(c *Conversion) { c.ToStraight(s) } }
	premultiplied := func(s Space) func(*Conversion) { return func(c *Conversion) { c.ToPremultiplied(s) } }
	match := func(l pixel.Layout) func(*Conversion) { return func(c *Conversion) { c.Match(Of(l)) } }
	type requests = []func(*Conversion)
	for i, row := range []struct {
		from     State
		requests requests
		want     string
		pending  bool
	}{
		{Of(straight8), requests{straight(Working), straight(Encoded)}, "", false},
		{Of(straight8), requests{premultiplied(Linear), premultiplied(Linear)}, "to linear, premultiply", false},
		{Of(straight8), requests{premultiplied(Working), straight(Linear)}, "premultiply, unpremultiply, to linear", false},
		{Of(opaque8), requests{premultiplied(Working), straight(Working)}, "", false},
		{Of(render), requests{straight(Linear)}, "", true},
		{Of(render), requests{straight(Encoded), premultiplied(Encoded)}, "to sRGB", false},
		{Of(render), requests{straight(Linear), (*Conversion).Unpremultiply}, "unpremultiply", false},
		{Of(render), requests{func(c *Conversion) { c.ToStraightSurface(Linear) }}, "emission surface", false},
		{Of(video), requests{match(straight8)}, "", false},
		{Of(video), requests{match(hdr10)}, "to linear, primaries", false},
		{Of(hdr10), requests{match(video), match(video)}, "to linear, primaries, bt2390", false},
		{OfData(0, true), requests{straight(Linear), premultiplied(Encoded), match(hdr10)}, "", false},
	} {
		c := &Conversion{State: row.from, Working: Encoded}
		for _, request := range row.requests {
			request(c)
		}
		if got := names(c); got != row.want || c.UnpremultiplyPending != row.pending {
			t.Errorf("row %d: got %q and %+v, want %q", i, got, c.State, row.want)
		}
	}
}
