package main

import (
	_ "embed"
	"errors"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
	"github.com/vkfx/vkfx/spirv"
)

var (
	//go:embed count.spv
	countCode []byte
	//go:embed spread.spv
	spreadCode []byte

	count, spread *spirv.Module
)

// register lets chains and presets name the effect.
func register() (err error) {
	var spreadErr error
	count, err = spirv.Parse("count", countCode)
	spread, spreadErr = spirv.Parse("spread", spreadCode)
	return errors.Join(err, spreadErr, passes.Register(new(Equalize)))
}

// Equalize spreads a picture's luma evenly over the whole range.
type Equalize struct {
	Amount passes.Opt[float64]
	Steady bool
}

// Declare implements [passes.Declared].
func (e *Equalize) Declare(d *passes.Declaration) {
	d.Effect("equalize", "Evens out the histogram of luma.", "equalize=0.5:steady")
	d.Number(&e.Amount, "amount", 1, 0, 1, "0 does nothing")
	d.Toggle(&e.Steady, "steady", "1 takes the mean with the last frame's histogram, against flicker")
	if e.Steady {
		d.LeadIn(1)
	}
}

// countedByGroup is the pixels that one group of count.comp takes.
var countedByGroup = image.Pt(16*8, 8*8)

// Add implements [passes.Effect].
func (e Equalize) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d passes.Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	img = g.Straight(img, compute.Encoded)
	counts := g.Node("equalize.count", count).Read("source", img).
		Tile(countedByGroup, image.Point{}).Loads(1).WriteBuffer("Counts", 0)

	last, lag := counts, 0.0
	if e.Steady {
		history := g.BufferHistory("equalize", counts.Bytes())
		g.RememberBuffer(history, counts)
		last = history.Previous
		if history.Valid {
			lag = 0.5
		}
	}
	return g.Node("equalize", spread).ReadBuffer("Counts", counts).ReadBuffer("LastCounts", last).
		Set("amount", e.Amount.Value()).Set("lag", lag).Map(img, compute.KeepsAlpha)
}
