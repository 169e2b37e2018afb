package compute

import (
	"image"

	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/pixel"
)

// This file lets several outputs share their first steps, and still gives each the pixels that a graph of its own
// would. A few effects adapt to their output, so a step is shared only as far as the outputs agree on what it asked.

// branching is a builder's progress through its branches.
type branching struct {
	output  string // that the branch at hand leads to; empty outside any
	inTrunk bool
	steps   []sharedStep
	last    int // the step that the branch has reached, counted from 1
	asked   questions
}

// questions are what a step wanted to know of its output.
type questions struct{ chroma, encoding bool }

// A sharedStep is the result of a trunk's step after another, as it was made for an output.
type sharedStep struct {
	after  int
	output string
	asked  questions
	result Image
}

// Branch starts the way to one of several outputs, which lasts until the next call. On that way, what effects ask about
// the output [Color] is answered for this one. trunk adds the steps that all the outputs begin with, each inside
// [Graph.Step], and must add the same ones in each call. Branch returns its result.
func (g *Graph) Branch(output string, trunk func() Image) Image {
	b := &g.branching
	b.output, b.inTrunk, b.last = output, true, 0
	defer func() { b.inTrunk = false }()
	return trunk()
}

// Step returns the result of add. In the trunk of a [Graph.Branch] it returns an earlier branch's, if that serves.
func (g *Graph) Step(add func() Image) Image {
	b := &g.branching
	if !b.inTrunk {
		return add()
	}
	for i, s := range b.steps {
		sameChroma := g.chromaOf(s.output) == g.chromaOf(b.output)
		if s.after == b.last && !s.asked.encoding && (sameChroma || !s.asked.chroma) {
			b.last = i + 1
			return s.result
		}
	}
	b.inTrunk, b.asked = false, questions{}
	result := add()
	b.steps = append(b.steps, sharedStep{b.last, b.output, b.asked, result})
	b.inTrunk, b.last = true, len(b.steps)
	return result
}

// askedOutput returns the output that a question about a name's encoding is meant for.
func (g *Graph) askedOutput(name string) string {
	g.branching.asked.encoding = true
	if name == Color && g.branching.output != "" {
		return g.branching.output
	}
	return name
}

// chromaOf returns how many chroma samples an output has in two by two pixels, on each axis.
func (g *Graph) chromaOf(output string) image.Point {
	if out, given := exec.FindPort(g.frame.Outputs, output); given {
		return chromaSamples(out.Format)
	}
	return chromaSamples(g.first.Format)
}

func chromaSamples(f Format) image.Point {
	if info := pixel.Describe(f); info.Channels >= 3 {
		return image.Pt(2, 2).Sub(info.Shift)
	}
	return image.Point{}
}

// OutputIsFiner reports whether an output has more chroma than the planes, as RGB has more than 4:2:0. An effect
// that shrinks the picture or brings in colour would then lose detail on the planes, and should work on RGB.
func (g *Graph) OutputIsFiner(p Planes) bool {
	g.branching.asked.chroma = true
	if g.branching.output != "" || len(g.frame.Outputs) == 0 {
		return g.isFiner(g.branching.output, &p)
	}
	return g.finerOutputs(&p) > 0
}

func (g *Graph) isFiner(output string, p *Planes) bool {
	has, own := g.chromaOf(output), chromaSamples(p.layout.Format)
	return has.X > own.X || has.Y > own.Y
}

func (g *Graph) finerOutputs(p *Planes) (count int) {
	for i := range g.frame.Outputs {
		if g.isFiner(g.frame.Outputs[i].Name, p) {
			count++
		}
	}
	return count
}
