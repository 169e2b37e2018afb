package compute

import (
	"fmt"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/feature"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/spirv"
)

// This file is for shaders that use samplers themselves, and keep colour as plain numbers.

// Sample is [Node.Read] for a shader that calls texture and the like, with the sampler's settings.
func (n Node) Sample(binding string, img Image, s device.Sampling) Node {
	if d := n.Read(binding, img).live(); d != nil && !s.Valid() {
		d.fail(fmt.Errorf("%d is not a way of sampling", s))
	} else if d != nil {
		d.Reads[len(d.Reads)-1].Sampling = uint8(s)
	}
	return n
}

// Filterable returns a format of data with at least so many channels that the device's
// sampler can filter. It has 32 bits, if it can, where wide is set.
func (g *Graph) Filterable(channels int, wide bool) spirv.ImageFormat {
	bits := 16
	if wide && !g.filtersOnlyHalves {
		bits = 32
	}
	if channels > 2 {
		channels = 4
	}
	return pixel.DataFormat(max(channels, 1), bits)
}

// QuadOperations reports whether the device has subgroup quad operations. It is true where there is no device.
func (g *Graph) QuadOperations() bool { return g.lacks&device.SubgroupQuad == 0 }

// Features are the optional ones that the device lets shaders use. Where there is no device, they are all of them.
func (g *Graph) Features() device.Features { return feature.All &^ g.lacks }

// Picture returns a picture whose colour is the first three channels of data, clamped like any
// effect's result. Its form and alpha are those of like, which comes from [Graph.Straight]
// and has the same size. It costs no dispatch.
func (g *Graph) Picture(data, like Image) Image {
	// Where like was made here too, its alpha is taken from further back, so that it need not be stored.
	for _, u := range g.unclamped {
		if u.picture == like.value && !like.state.Emissive {
			like.value = u.alpha
		}
	}
	img := g.picture(data, like)
	g.unclamped = append(g.unclamped, unclampedColor{img.value, like.value, like.state.Space, data})
	return img
}

// unclampedColor is the data that a picture was made from, and the node that gave it its alpha.
type unclampedColor struct {
	picture, alpha value
	space          Space
	data           Image
}

// Unclamped returns the data that [Graph.Picture] made img from, if that is in the space s and no effect has come since.
// Shaders that give the numbers a meaning of their own can so pass them on.
func (g *Graph) Unclamped(img Image, s Space) (data Image, ok bool) {
	for _, u := range g.unclamped {
		if g.err == nil && u.picture == img.value && u.space == s && img.state.Space == s {
			return u.data, true
		}
	}
	return Image{}, false
}

func (g *Graph) picture(data, like Image) Image {
	if !g.owns(data.value, "Picture") || !g.owns(like.value, "Picture") {
		return failed
	}
	if data.size != like.size || like.state.IsData() {
		g.Fail(fmt.Errorf("data of %v can only be made like a picture of that size", data.size))
	}
	img := like
	img.value, img.state.UnpremultiplyPending, img.holdsAlpha = data.value, false, false
	img.state.Bounds, img.state.Normalized, img.state.Coarse = colorstate.InRange, false, false
	if like.Opaque() {
		return g.clamping(img).Constant("OPAQUE", 1).Map(img, KeepsAlpha)
	}
	img = g.clamp(g.takeAlpha(img, like.CancelUnpremultiply()))
	if like.state.UnpremultiplyPending {
		return g.restoreEmission(img, like)
	}
	return img
}

// Transfer tells a shader that holds [spirv.Transfers] how the picture is encoded.
func (n Node) Transfer(img Image) Node {
	if d := n.open(); d != nil {
		n.Constant("vkfxTRANSFER", transferConstants[img.state.Transfer])
		n.Constant("vkfxARITHMETIC", float64(d.graph.Knob(arithmeticPowers)))
	}
	return n.Set("vkfxnumber", img.state.Parameter())
}
