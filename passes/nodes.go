package passes

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// The bindings of vkfx.glsl, and the second image of a built-in operation.
const source, target, other = "source", "target", "other"

// amplified is the constant of sampling.glsl that forbids a node the sampler's filter, whose weights are coarse.
const amplified = "vkfxAmplified"

// likeSource is a result like the first image that its pass reads.
var likeSource compute.Result

// builtin begins a node that runs the shader spirv/glsl/SHADER.comp.
func builtin(g *compute.Graph, name, shader string) compute.Node {
	return g.Node(name, spirv.Builtin(shader))
}

// kernelOn begins a pass that loads each texel of img about once.
func kernelOn(g *compute.Graph, name, kernel string, img compute.Image) compute.Node {
	return builtin(g, name, kernel).Read(source, img).Loads(1)
}

// severalLoads tells the planner to give costly work before a kernel its own dispatch, but still to fuse arithmetic.
const severalLoads = 4

// filter begins a pass that makes each pixel from several of img.
func filter(g *compute.Graph, name, kernel string, img compute.Image) compute.Node {
	return kernelOn(g, name, kernel, img).Loads(severalLoads)
}

// maxLoopIterations is safely under the 65,535 iterations after which Mesa 22 ends an invocation's loops.
const maxLoopIterations = 60000

// onePixelEachIf has each invocation make only one pixel. That keeps a pass that reads
// thousands of texels for each within maxLoopIterations.
func onePixelEachIf(heavy bool, n compute.Node) compute.Node {
	if heavy {
		n.Tile(image.Pt(8, 8), image.Pt(8, 8))
	}
	return n
}

// quadsIf has a pass work on a plane's quads, as a filter down the columns can.
func quadsIf(quads bool, n compute.Node) compute.Node {
	if quads {
		n.Quads()
	}
	return n
}

func coarseIf(coarse bool, n compute.Node) compute.Node {
	if coarse {
		n.Coarse()
	}
	return n
}

// onPlane tells an operation that includes subsample.glsl where a plane's samples lie, in a picture of some size.
func onPlane(n compute.Node, plane compute.PlaneInfo, picture image.Point) compute.Node {
	return n.Constant("HALVED_X", float64(plane.Halved.X)).Constant("HALVED_Y", float64(plane.Halved.Y)).
		Constant("COSITED_X", float64(plane.Cosited.X)).Constant("COSITED_Y", float64(plane.Cosited.Y)).
		Constant("BY_FIELDS", oneIf(plane.ByFields)).Set("picture", float64(picture.X), float64(picture.Y))
}

// mixNode begins an operation that mixes in a share of another image.
func mixNode(g *compute.Graph, name string, mixed compute.Image, share float64) compute.Node {
	return builtin(g, name, "ops/mix").Read(other, mixed).Set("share", share)
}

// dynamicResolution reports whether sizes may change on every frame, and so must not choose a kernel.
func dynamicResolution(g *compute.Graph) bool {
	_, may := g.MaxExtent()
	return may
}

// maxHeight is the most rows that a picture is likely to have.
func maxHeight(g *compute.Graph, img compute.Image) int {
	extent, _ := g.MaxExtent()
	return max(extent.Y, img.Size().Y)
}

// addNode begins an operation that adds another image, times a gain.
func addNode(g *compute.Graph, name string, added compute.Image, gain float64) compute.Node {
	return builtin(g, name, "ops/add").Read(other, added).Set("gain", gain)
}

// coverageOfMix is what a mix with a premultiplied image does to coverage.
func coverageOfMix(img compute.Image) compute.Coverage {
	if img.Opaque() {
		return compute.FiltersAlpha
	}
	return compute.Uncovers
}

func setVec3(n compute.Node, name string, v mgl32.Vec3) {
	n.Set(name, float64(v[0]), float64(v[1]), float64(v[2]))
}

func setVec4(n compute.Node, name string, v mgl32.Vec4) {
	n.Set(name, float64(v[0]), float64(v[1]), float64(v[2]), float64(v[3]))
}

var black, white = mgl32.Vec4{0, 0, 0, 1}, mgl32.Vec4{1, 1, 1, 1}

func oneIf(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// maxAspect is past any anamorphic format's. It bounds the cost of an effect whose radius grows with it.
const maxAspect = 4.0

// screenAspect is the width of a pixel over its height, for an effect that must be round on screen.
func screenAspect(img compute.Image) float64 {
	return min(max(img.PixelAspect(), 1/maxAspect), maxAspect)
}

// squarePixels is the largest size, within the picture's, at which its pixels would be square.
func squarePixels(img compute.Image) image.Point {
	size, aspect := img.Size(), screenAspect(img)
	return image.Pt(roundSize(float64(size.X)*min(aspect, 1)), roundSize(float64(size.Y)/max(aspect, 1)))
}

// shorten keeps an error that quotes the user's text to one readable line.
func shorten(text string) string {
	if runes := []rune(text); len(runes) > 60 {
		return string(runes[:57]) + "..."
	}
	return text
}

// staysOn reports whether an effect on RGB runs even with numbers that switch it off, so that it can fade in with
// the same pipelines. It does not without its inputs, nor if going through RGB would change a video's samples.
func staysOn(g *compute.Graph, img compute.Image, inputs ...string) bool {
	if !g.AnyValues() || slices.ContainsFunc(inputs, func(name string) bool { return !g.Has(name) }) {
		return false
	}
	planes, isVideo := g.Planes(img)
	return !isVideo || g.OutputIsFiner(planes)
}
