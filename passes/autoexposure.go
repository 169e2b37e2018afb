package passes

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/vkfx/vkfx/compute"
)

// AutoExposure brings the picture's middle tones to a key, with eye adaptation over time.
// It works in linear light, and never waits for the device. See [Exposure].
type AutoExposure struct {
	Key        Opt[float64] // default 0.18
	Low, High  Opt[float64] // the percentiles of luminance that it meters between, as 0..1; default 0.1 and 0.9
	Min, Max   Opt[float64] // in stops; default -10 and 10
	Rise, Fall Opt[float64] // in seconds; default 1 and 0.33
}

// Declare implements [Declared].
func (e *AutoExposure) Declare(d *Declaration) {
	d.Effect("autoexposure", "Meters the picture, and adapts the exposure over time.", "autoexposure=0.35")
	d.Number(&e.Key, "key", 0.18, 0.0001, 10000, "the light that the middle tones are brought to")
	d.Number(&e.Low, "low", 0.1, 0, 1, "the share of the pixels, darkest first, at which metering starts")
	d.Number(&e.High, "high", 0.9, 0, 1, "the share at which it ends")
	d.Number(&e.Min, "min", -10, -40, 40, "the least exposure, in stops")
	d.Number(&e.Max, "max", 10, -40, 40, "the most")
	d.Number(&e.Rise, "rise", 1, 0, 3600, "the seconds in which the exposure goes 63% of the way up")
	d.Number(&e.Fall, "fall", 0.33, 0, 3600, "the same, down")
	d.Require(e.Low.Value() <= e.High.Value(), "low must not be above high")
	d.Require(e.Min.Value() <= e.Max.Value(), "min must not be above max")
	d.LeadInSeconds(8 * max(e.Rise.Value(), e.Fall.Value()))
}

const exposureBytes = 24 // of the struct in exposure.glsl

var (
	histogramTile  = image.Pt(128, 64) // as in autoexposure/histogram.comp
	histogramGroup = axisKnobs{compute.NewKnob("autoexposure.width", 64, 8, 32, 128),
		compute.NewKnob("autoexposure.height", 2, 1)}
)

// Add implements [Effect].
func (e AutoExposure) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	img = g.Straight(img, compute.Linear)
	histogram := kernelOn(g, "autoexposure.meter", "autoexposure/histogram", img).Constant("COVERAGE", oneIf(!img.Opaque())).
		Tile(histogramTile, knobPoint(g, histogramGroup)).WriteBuffer("Histogram", 0)

	history := g.BufferHistory("autoexposure", exposureBytes)
	now := builtin(g, "autoexposure.adapt", "autoexposure/adapt").
		ReadBuffer("Histogram", histogram).ReadBuffer("Last", history.Previous).
		Set("percentiles", e.Low.Value(), e.High.Value()).Set("range", e.Min.Value(), e.Max.Value()).
		Set("times", e.Rise.Value(), e.Fall.Value()).
		Set("seconds", math.Trunc(g.Clock().Seconds), math.Mod(g.Clock().Seconds, 1)).
		Set("key", math.Log2(e.Key.Value())).Set("first", oneIf(!history.Valid)).
		Grid(image.Pt(1, 1)).WriteBuffer("Next", exposureBytes)
	g.RememberBuffer(history, now)
	g.Publish(history)
	return builtin(g, "autoexposure", "autoexposure/apply").ReadBuffer("Now", now).Map(img, compute.KeepsAlpha)
}

// Exposure returns the stops that a program's first [AutoExposure] gave the last frame known to
// have finished, if there is one. For a host, that is [compute.Options.Slots] frames ago. It never waits.
func Exposure(p *compute.Program) (stops float64, ok bool) {
	var word [4]byte
	ok = p.Published("autoexposure", word[:]) == len(word)
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(word[:]))), ok
}
