package passes

import (
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// A tap is a bilinear sample, so many source pixels from a target pixel's centre.
type tap struct{ x, y, weight float64 }

// A mapping puts target pixel p at (p · mul + add) / div among the source's
// texel centres. Whole numbers keep that exact at any size.
type mapping struct{ mul, add, div image.Point }

// centres is the mapping of two grids over the same picture.
func centres(source, target image.Point) mapping {
	return mapping{source.Mul(2), source.Sub(target), target.Mul(2)}
}

// tapsPass sums taps into an image of the given size. With no taps, it takes
// the texel at or before each place.
func tapsPass(g *compute.Graph, name string, img compute.Image, size image.Point, m mapping, taps ...tap) compute.Pass {
	args, numbers := g.Reserve(8 + 4*len(taps))
	for i, p := range [...]image.Point{m.mul, m.add, m.div} {
		numbers[2*i], numbers[2*i+1] = float32(p.X), float32(p.Y)
	}
	for i, t := range taps {
		numbers[8+4*i], numbers[9+4*i], numbers[10+4*i] = float32(t.x), float32(t.y), float32(t.weight)
	}
	loads := max(4*len(taps), 1) * size.X * size.Y
	return compute.Pass{
		Name: name, Kernel: spirv.Builtin("taps"), Reads: [4]compute.Image{img}, Size: size, Args: args,
		Constants: [8]uint32{1: uint32(len(taps))}, Rereads: loads > 2*img.Size().X*img.Size().Y,
	}
}

func resamplePass(g *compute.Graph, name string, img compute.Image, size image.Point) compute.Pass {
	return tapsPass(g, name, img, size, centres(img.Size(), size), tap{weight: 1})
}

// resample takes one bilinear sample at each new pixel's centre, as a Blit does.
func resample(g *compute.Graph, name string, img compute.Image, size image.Point) compute.Image {
	if size == img.Size() && g.Optimized() {
		return img
	}
	return g.Dispatch(resamplePass(g, name, img, size))
}

// reduced is size/d, rounded down and at least 1.
func reduced(size image.Point, d int) image.Point {
	return image.Pt(max(size.X/d, 1), max(size.Y/d, 1))
}

// fitted returns data at the size of a picture.
func fitted(g *compute.Graph, name string, data, picture compute.Image) compute.Image {
	if data.Size() == picture.Size() {
		return data
	}
	return resample(g, name, data, picture.Size())
}

// filter runs a kernel that makes each pixel from several of one image.
func filter(g *compute.Graph, name, kernel string, img compute.Image, args ...float32) compute.Image {
	return g.Dispatch(compute.Pass{Name: name, Kernel: spirv.Builtin(kernel), Reads: [4]compute.Image{img}, Args: g.Args(args...), Rereads: true})
}
