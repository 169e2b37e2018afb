package compute

import (
	"fmt"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/spirv"
)

// This file is for shaders that use samplers themselves, and keep colour as plain numbers.

// Sample is [Node.Read] for a shader that calls texture and the like, with the sampler's settings.
func (n Node) Sample(binding string, img Image, s device.Sampling) Node {
	if d := n.Read(binding, img).live(); d != nil && !s.Valid() {
		d.fail(fmt.Errorf("%d is no way of sampling", s))
	} else if d != nil {
		d.Reads[len(d.Reads)-1].Sampling = uint8(s)
	}
	return n
}

// Filterable returns a format of data with at least so many channels that the device's
// sampler can filter. It has 32 bits, if it can, where wide is set.
func (g *Graph) Filterable(channels int, wide bool) spirv.ImageFormat {
	formats := [...]spirv.ImageFormat{spirv.R16F, spirv.RG16F, spirv.RGBA16F}
	if wide && !g.filtersOnlyHalves {
		formats = [...]spirv.ImageFormat{spirv.R32F, spirv.RG32F, spirv.RGBA32F}
	}
	return formats[min(max(channels, 1), 3)-1]
}

// QuadOperations reports whether the device has subgroup quad operations. It is true where there is no device.
func (g *Graph) QuadOperations() bool { return !g.lacksQuads }

// Picture returns a picture whose colour is the first three channels of data, clamped like any
// effect's result. Its form and alpha are those of like, which comes from [Graph.Straight]
// and has the same size. It costs no dispatch.
func (g *Graph) Picture(numbers, like Image) Image {
	if !g.owns(numbers.value, "Picture") || !g.owns(like.value, "Picture") {
		return failed
	}
	if numbers.size != like.size || like.space == data {
		g.Fail(fmt.Errorf("data of %v can only be made like a picture of that size", numbers.size))
	}
	img := like
	img.value, img.held, img.holdsAlpha = numbers.value, false, false
	if like.Opaque() {
		return g.limiting(img).Constant("OPAQUE", 1).Map(img, KeepsAlpha)
	}
	img = g.limit(g.conversion("restore alpha", spirv.OpTakeAlpha).Read(operandBinding, like.CancelUnpremultiply()).Map(img, KeepsAlpha))
	if like.held {
		return g.relit(img, like)
	}
	return img
}

// Transfer tells a shader that holds [spirv.Transfers] how the picture is encoded.
func (n Node) Transfer(img Image) Node {
	if d := n.open(); d != nil {
		n.Constant("vkfxTRANSFER", transferNames[img.transfer].constant).Constant("vkfxARITHMETIC", float64(d.graph.Knob(arithmeticPowers)))
	}
	return n.Set("vkfxnumber", img.number())
}
