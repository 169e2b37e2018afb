package plan

import (
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// This file chooses among the ways to load and store a texel, in spirv/glsl/io.

func sizeOf(size image.Point) map[string][]float64 {
	return map[string][]float64{"size": floats(size.X, size.Y)}
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

// access adds a part that reaches a resource through its one binding.
func (w *wirer) access(name string, virtual int) int {
	s, r := builtin(name), w.resource(virtual)
	constants, uniforms := map[string]int{
		"BGRA": truth(r.blueFirst()), "HALVES": truth(pixel.DescribeImage(r.Format).IsHalf()), "ROUNDS": truth(!w.filtersExactly()),
		"PLACED": truth(r.Port.Host.MaxExtent != image.Point{}),
	}, sizeOf(r.Size)
	switch w.virtual[virtual].Packing {
	case InSamples:
		constants, uniforms = packingConstants(&w.virtual[virtual], w.dispatch.unclamped), packingUniforms(&w.virtual[virtual], false)
	case InPlane:
		constants, uniforms = w.planeAccess(virtual)
	default:
	}
	part := w.part(s, named(s, constants), uniforms)
	w.Parts[part].Setup = true
	w.bind(part, 0, virtual)
	w.noteSize(part, w.virtual[virtual].sizedBy, w.physical[virtual])
	return part
}

// store puts the dispatch's target behind the seams of its kernel's part.
func (w *wirer) store(part, virtual int) {
	r, name := &w.virtual[virtual], "io/storeimage"
	switch {
	case r.Packing == InWords && r.Format == spirv.RGBA32F:
		name = "io/storefloats"
	case r.Packing == InWords:
		name = "io/storewords"
	case r.Packing == InPlane:
		name = "io/storeplane"
	}
	store := w.storeThrough(w.access(name, virtual), w.dispatch.stored)
	if !w.dispatch.Quads {
		w.join(part, spv.SeamStore, 0, store, "store")
		w.join(part, spv.SeamGridSize, 0, store, "extent")
		return
	}
	if r.Packing != InPlane {
		store = w.byTexels("io/storequads", r.Content, store, "store")
	}
	w.join(part, spv.SeamStore, 0, store, "storeQuad")
	w.join(part, spv.SeamGridSize, 0, store, "extentInQuads")
}

// load puts a source behind the seams of a call's part.
func (w *wirer) load(part int, s source, c call) {
	r, variable := w.resource(s.resource), w.Parts[part].Module.Bindings[s.binding].Variable
	name := "io/loadsampled"
	switch {
	case w.virtual[s.resource].Packing == InPlane:
		r, name = &w.virtual[s.resource], "io/loadplane"
	case r.Packing == InSamples:
		name = "io/loadsamples"
	case r.Packing == InWords:
		name = "io/loadwords"
	case w.Knobs.On(loadStorage) && !r.Port.IsHost() && w.freeImages > 0:
		name = "io/loadstored"
		w.freeImages--
	}
	access := w.access(name, s.resource)
	if c.Quads && s.binding == c.Shader.Binding("source") {
		load := w.loadQuads(access, s, w.dispatch.copies)
		w.join(part, spv.SeamFetch, variable, load, "fetchQuad")
		w.join(part, spv.SeamSize, variable, load, "extentInQuads")
		return
	}
	load, size, moved := w.loadThrough(access, s.pending), r.Size, lastMove(s.pending) >= 0
	sizedBy := w.virtual[s.resource].sizedBy
	if moved {
		size, sizedBy = s.pending[len(s.pending)-1].Size, s.pending[len(s.pending)-1].ref
	}
	w.join(part, spv.SeamFetch, variable, load, "fetch")
	w.join(part, spv.SeamSize, variable, load, "extent")
	if r.Packing == InSamples && !moved {
		w.join(part, spv.SeamBlock, variable, load, "fetchBlock")
	}
	resamples := w.Parts[part].Module.Function(spv.SeamResample) != nil
	if resamples && size == c.Size && !w.rescales && (!w.dynamicResolution || r.Role != HistoryRead) {
		w.alike = append(w.alike, [2]Ref{sizedBy, c.ref})
		w.join(part, spv.SeamResample, variable, load, "fetchInside")
		return
	}
	// Fusing has counted one sampler for each source, which a storage image leaves free.
	spare := name == "io/loadstored" || w.freeSamplers > 0
	wantsFilter := w.Knobs.On(loadFiltered) && w.Parts[part].Module.Function(spv.SeamBilinear) != nil
	if wantsFilter && spare && len(s.pending) == 0 && w.filters(r, w.amplified(part)) {
		w.freeSamplers -= truth(name != "io/loadstored")
		filter := w.access("io/filter", s.resource)
		w.join(part, spv.SeamBilinear, variable, filter, "bilinear")
		w.join(part, spv.SeamResample, variable, filter, "resample")
	}
}

// DesktopFilterBits is the precision of most GPUs' weights. Rounding to it costs a sample
// half a step on each axis at the most, which the effects that filter can spare.
const DesktopFilterBits = 8

// filtersExactly is false in the gpu tuning, so that it gives on any device what it does on a GPU.
func (t Target) filtersExactly() bool { return t.Software && t.Knobs.CPU }

func (w *wirer) amplified(part int) bool {
	c, declared := w.Shaders[part].Constant("vkfxAmplified")
	return declared && slices.Contains(w.Parts[part].Constants, spv.Constant{ID: c.ID, Value: 1})
}

// filters reports whether the sampler's bilinear filter keeps the tolerance. An input of
// floats may hold NaN. Depth and the pictures of a 32-bit graph need more than 8 bits.
func (t Target) filters(r *Resource, amplified bool) bool {
	switch {
	case t.dynamicResolution: // the sampler would not stop at the picture's edge
		return false
	case t.filtersExactly():
		return !r.IsPort() && r.Format == spirv.RGBA16F ||
			r.Role == Transient && (r.Format == rgb10a2 || r.Format == spirv.RGBA32F && t.Filters32)
	case t.FilterBits < DesktopFilterBits || amplified:
		return false
	case r.Role == Input:
		return r.IsImage() && r.Format == rgba8
	}
	return r.Format == spirv.RGBA16F || r.Format == rgb10a2
}
