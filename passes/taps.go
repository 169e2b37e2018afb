package passes

import (
	"cmp"
	"image"

	"github.com/vkfx/vkfx/compute"
)

// A tap is a bilinear sample, at an offset in source pixels from a target pixel's centre.
type tap struct{ x, y, weight float64 }

// A mapping puts target pixel p at (p · mul + add) / div among the source's
// texel centres. Whole numbers keep that exact at any size.
type mapping struct{ mul, add, div image.Point }

// centres is the mapping of two grids over the same picture.
func centres(source, target image.Point) mapping {
	return mapping{source.Mul(2), source.Sub(target), target.Mul(2)}
}

// sumTaps sums up to five taps. With none, it takes the texel at or before each position.
func sumTaps(g *compute.Graph, name string, img compute.Image, r compute.Result, m mapping, taps ...tap) compute.Image {
	return tapsNode(g, name, img, cmp.Or(r.Size, img.Size()), m, taps...).Write(target, r)
}

// tapsNode begins the pass of sumTaps.
func tapsNode(g *compute.Graph, name string, img compute.Image, to image.Point, m mapping, taps ...tap) compute.Node {
	var numbers [3 * 5]float64
	for i, t := range taps {
		numbers[3*i], numbers[3*i+1], numbers[3*i+2] = t.x, t.y, t.weight
	}
	n, from := kernelOn(g, name, "taps", img), img.Size()
	if dynamicResolution(g) || max(4*len(taps), 1)*to.X*to.Y > 2*from.X*from.Y {
		n.Loads(severalLoads)
	}
	return n.Constant("TAPS", float64(len(taps))).Set("taps", numbers[:]...).Set("mul", float64(m.mul.X), float64(m.mul.Y)).
		Set("add", float64(m.add.X), float64(m.add.Y)).Set("div", float64(m.div.X), float64(m.div.Y))
}

// resample takes one bilinear sample at each new pixel's centre, as a Blit does.
func resample(g *compute.Graph, name string, img compute.Image, size image.Point) compute.Image {
	if size == img.Size() && g.Optimized() {
		return img
	}
	return sumTaps(g, name, img, compute.Result{Size: size}, centres(img.Size(), size), tap{weight: 1})
}

// floorDiv is size/d, rounded down and at least 1.
func floorDiv(size image.Point, d int) image.Point {
	return image.Pt(max(size.X/d, 1), max(size.Y/d, 1))
}

// resampleTo returns data at the size of a picture.
func resampleTo(g *compute.Graph, name string, data, picture compute.Image) compute.Image {
	if data.Size() == picture.Size() {
		return data
	}
	return resample(g, name, data, picture.Size())
}

// depthUnder returns the depth under each pixel of a picture.
func depthUnder(g *compute.Graph, name string, picture compute.Image) compute.Image {
	return resampleTo(g, name, g.Follow(g.Depth(DepthInput), picture), picture)
}
