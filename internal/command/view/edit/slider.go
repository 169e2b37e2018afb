package edit

import (
	"cmp"
	"math"
	"strings"

	"github.com/vkfx/vkfx/passes"
)

// A Control is how a field is changed with the mouse.
type Control uint8

// The controls.
const (
	Slider Control = iota
	Switch
	List
	Curve // a graph with points
	Typed // text alone
)

// Control returns the field's.
func (f Field) Control() Control {
	switch p := f.param; {
	case f.isCurve:
		return Curve
	case p.Kind == passes.Text || strings.Contains(p.Value, "@"):
		return Typed
	case p.Kind == passes.Choice:
		return List
	case p.Kind == passes.Integer && p.Min == 0 && p.Max == 1:
		return Switch
	}
	return Slider
}

// A scale maps a range onto a slider: linearly up to a typical value, and logarithmically past it.
type scale struct{ unit, from, to float64 }

// widest is how many typical values a slider spans, if the range is practically unbounded.
const widest = 512

func scaleOf(p passes.Param, part int) scale {
	unit := max(typicalValue(p, part), 1e-9)
	if p.Kind == passes.Colour {
		unit, p.Max = 1e4, 255
	} else if p.Max-p.Min <= 8*unit {
		unit *= 8
	}
	return scale{unit, math.Asinh(max(p.Min/unit, -widest)), math.Asinh(min(p.Max/unit, widest))}
}

// Place is where the field's value lies along its slider, from 0 to 1.
func (f Field) Place() float64 {
	parts, s := numbers(f.param, cmp.Or(f.param.Value, f.param.Default)), scaleOf(f.param, f.part)
	if parts == nil || s.to <= s.from {
		return 0
	}
	return min(max((math.Asinh(parts[f.part]/s.unit)-s.from)/(s.to-s.from), 0), 1)
}

// Slide gives the selected field the round number at a place along its slider.
func (s Stack) Slide(place float64) (Stack, error) {
	return s.update(func(p passes.Param, part int, _ float64) float64 {
		along := scaleOf(p, part)
		v := along.unit * math.Sinh(along.from+min(max(place, 0), 1)*(along.to-along.from))
		if p.Kind == passes.Integer || p.Kind == passes.Colour {
			return math.Round(v)
		}
		step := roundDown(max(math.Abs(v), typicalValue(p, part), 1e-7) / 100)
		return min(max(math.Round(math.Round(v/step)*step*1e9)/1e9, p.Min), p.Max)
	})
}
