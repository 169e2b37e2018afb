package mpv

import (
	"cmp"
	"image"
	"math"
	"math/rand/v2"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/shaderformat"
	"github.com/vkfx/vkfx/internal/spv"
)

// This file adds one pass to a graph, at the run's stage.

func (r *run) sizeOf(n name) image.Point {
	switch n {
	case output:
		return r.Size
	case nativeCropped:
		return r.inputSize
	}
	return r.images[n.at(r.stage)].Size()
}

func (r *run) valueOf(parameter int) float64 { return r.values[parameter] }

// shouldRun reports whether a pass runs, and records why not.
func (r *run) shouldRun(k *kernel) bool {
	if k.when.terms != nil {
		if v, _, ok := k.when.evaluate(r); !ok || v == 0 {
			r.skipped = cmp.Or(r.skipped, k.when.falseWarning)
			return false
		}
	}
	for _, b := range k.binds {
		if !r.images[b.at(r.stage)].exists() && r.region(b.name) == nil && r.volume(b.name) == nil {
			r.skipped = cmp.Or(r.skipped, b.missing)
			return false
		}
	}
	return true
}

// side returns the result's width or height, which is by default the hooked image's.
func (r *run) side(k *kernel, e *expression, now int) (int, error) {
	if e.terms == nil {
		return now, nil
	}
	v, missing, ok := e.evaluate(r)
	switch rounded := math.Floor(float64(v) + 0.5); {
	case !ok:
		return now, r.errorf(e.line, "%s reads the size of %s, which is not an image there", e.word, r.names[missing])
	case !(rounded >= 1 && rounded <= shaderformat.MaxSide):
		return now, r.errorf(e.line, "%s must be from 1 to %d, not %.10g", e.word, shaderformat.MaxSide, rounded)
	case int(rounded) != now && k.save.at(r.stage) == r.stage && !r.stage.resizable():
		return now, r.errorf(e.line, "%s cannot change the size of the stage %s, from %d to %g",
			e.word, r.names[r.stage], now, rounded)
	default:
		return int(rounded), nil
	}
}

func (r *run) add(k *kernel) {
	before, replaces := r.images[r.stage], k.save.at(r.stage) == r.stage
	width, wrongWidth := r.side(k, &k.width, before.Size().X)
	height, wrongHeight := r.side(k, &k.height, before.Size().Y)
	if err := cmp.Or(wrongWidth, wrongHeight); err != nil && !r.g.AnySize() {
		r.g.Fail(err)
	} else if replaces && r.stage >= postKernel && k.offset != [2]float64{} {
		r.g.Fail(r.errorf(k.offsetLine, "OFFSET cannot move the stage %s, which comes after the scaler", r.names[r.stage]))
	} else if k.Err != nil {
		r.g.Fail(k.Err)
	}
	if r.g.Err() != nil {
		return
	}
	size := image.Pt(width, height)
	n := r.g.Node(k.label, k.Module)
	if k.block != (image.Point{}) {
		n.Tile(k.block, image.Point{})
	}
	shaderformat.ChooseDerivatives(r.g, n, k.Module, k.block, k.group)
	for i := range k.images {
		b := &k.images[i]
		s := &r.images[b.name]
		shifted := k.aligns && b.name == r.stage && (s.offset != [2]float64{} || s.overhang != [2]float64{})
		b.bindTo(n, k.Module, s, s.Size() == size && !shifted)
	}
	for _, t := range k.volumes {
		if uses(k.Module, r.names[t.name]) {
			n.SampleVolume(r.names[t.name], t.volume, t.sampling)
		}
	}
	r.bindRegions(n, k)
	r.set(n, k, size)

	result := compute.Result{Size: size, Data: r.format(k.components)}
	if !spv.Of(k.Module).Kernel.Stores {
		n.Grid(size).Dispatch()
		if !replaces && r.mentions(k.save) {
			r.images[k.save] = stageImage{Image: r.g.Node(r.names[k.save], r.blank.Module).Write("target", result)}
		}
		return
	}
	after := stageImage{Image: n.Write(shaderformat.Result, result)}
	if replaces && !k.aligns {
		for axis, side := range floatSize(size) {
			after.offset[axis] = before.offset[axis]*side/floatSize(before.Size())[axis] + k.offset[axis]
		}
		after.overhang = before.overhang
	}
	r.images[k.save.at(r.stage)], r.wrote = after, r.wrote || replaces
}

// set gives a pass its variables and its parameters.
func (r *run) set(n compute.Node, k *kernel, size image.Point) {
	s := &r.images[r.stage]
	n.Set("vkfxunit", 1/float64(size.X), 1/float64(size.Y)).Set("tex_offset", r.inputOffset[:]...).
		Set("vkfxalignScale", 1-s.overhang[0], 1-s.overhang[1]).
		Set("vkfxalignShift", s.offset[0]/float64(s.Size().X), s.offset[1]/float64(s.Size().Y))
	shaderformat.SetSize(n, "input_size", r.inputSize)
	shaderformat.SetSize(n, "target_size", r.Size)
	if k.frame {
		n.Set("frame", float64(r.g.Clock().Frame))
	}
	if k.random {
		n.Set("random", randomAt(r.g.Clock().Frame))
	}
	if k.transfers {
		n.Transfer(r.Picture)
	}
	for _, i := range k.pushed {
		n.Set(r.params[i].Name, r.valueOf(i))
	}
}

// randomAt is below 1 as a 32-bit float too.
func randomAt(frame int) float64 {
	var generator rand.PCG
	generator.Seed(uint64(frame), 0)
	return float64(generator.Uint64()>>40) / (1 << 24)
}
