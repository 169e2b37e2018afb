package plan

import "github.com/vkfx/vkfx/internal/spv"

// What every device lets one dispatch bind.
const (
	MaxSamplers = 16
	MaxImages   = 4 // storage images
	MaxBuffers  = 4

	maxUniformBytes = 16 << 10
)

const (
	// A driver inlines an operation wherever a kernel loads or stores, so their number
	// is bounded for the sake of compile time. A copy does each once.
	maxFusedInKernel = 32
	maxFusedInCopy   = 512

	// Each move wraps the load or the store before it, and a driver's time and memory grow faster than their depth.
	maxMoves = 8

	// Mesa 22 silently ends an invocation's loops after 65,535 iterations in all, and on a
	// software device one invocation makes up to 2,048 pixels.
	maxFusedIterations = 16

	// The most parameters that the parts for one source or target have.
	portBytes = 160
)

// A cost is what a dispatch takes of the limits above.
type cost struct{ samplers, images, buffers, uniformBytes, operations, moves, iterations int }

func costOf(d *dispatch, resource func(int) *Resource) (c cost) {
	for i, call := range d.calls() {
		c.uniformBytes += 4 * (call.Args.Count + 3)
		if i > 0 {
			c.operations++
			if call.Move.Moves {
				c.moves++
				c.operations += 3 // a store may write the background too
			}
			c.iterations += call.usage().Iterations << truth(call.Emissive)
		}
		for _, s := range call.sources {
			r := resource(s.resource)
			c.uniformBytes += portBytes
			if call.Shader.Bindings[s.binding].Volume {
				c.samplers++
				continue
			}
			// Words count twice, since a later reader may have them made an image.
			if r.IsImage() || r.Packing == InWords {
				c.samplers++
			}
			if !r.IsImage() {
				c.buffers++
			}
		}
		for _, w := range call.writes {
			c.uniformBytes += portBytes
			if resource(w.resource).IsImage() {
				c.images++
			} else {
				c.buffers++
			}
		}
	}
	return c
}

// fits reports whether any device can run the dispatch.
func fits(d *dispatch, resources []Resource, t Target) bool {
	c := costOf(d, func(r int) *Resource { return &resources[r] })
	if !d.copies && (c.operations > maxFusedInKernel || t.Software && c.iterations > maxFusedIterations) {
		return false
	}
	return c.samplers <= MaxSamplers && c.images <= MaxImages && c.buffers <= MaxBuffers &&
		c.uniformBytes <= maxUniformBytes && c.operations <= maxFusedInCopy && c.moves <= maxMoves
}

// manyLoads of each texel make even plain arithmetic cheaper in a dispatch before.
const manyLoads = 16

// worthStoring reports whether a value that is loaded so many times a texel is better
// finished in a dispatch of its own.
func worthStoring(v value, loads int, resources []Resource) bool {
	costly := resources[v.resource].Packing == InSamples
	for _, c := range v.pending {
		costly = costly || c.usage().Iterations > maxFusedIterations
		costly = costly || c.Move.Moves && c.Plane != 0 // it would be loaded a texel at a time
		for _, s := range c.sources {
			costly = costly || c.Shader.Bindings[s.binding].Kind == spv.SampledImage
		}
	}
	return loads > 1 && costly || loads > manyLoads && len(v.pending) > 0
}
