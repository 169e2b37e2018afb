package reference

import "math"

// FXAA blends each pixel on an edge with its neighbours across that edge.
func (c Context) FXAA(img *Image, threshold, subpixel float64) *Image {
	return c.filter(Encoded, img, func(in *Image, x, y int) Pixel {
		return edgePixel{in, x, y, c}.smoothed(threshold, subpixel)
	})
}

const darkestEdge = 1.0 / 32

type edgePixel struct {
	*Image
	x, y    int
	context Context
}

func (e edgePixel) luma(dx, dy int) float64 {
	p := e.At(e.x+dx, e.y+dy).Saturate()
	empty := 1 - p[alpha]
	if e.context.Alpha == Data {
		empty = 0
	} else if p.brightest() > p[alpha] { // it emits light
		empty *= p[alpha] / p.brightest()
	}
	return p.luminance() - empty
}

func (e edgePixel) smoothed(threshold, subpixel float64) Pixel {
	own, here := e.At(e.x, e.y), e.luma(0, 0)
	brightest := max(here, e.luma(-1, 0), e.luma(1, 0), e.luma(0, -1), e.luma(0, 1))
	contrast := brightest - min(here, e.luma(-1, 0), e.luma(1, 0), e.luma(0, -1), e.luma(0, 1))
	edge := ramp(0.875, 1, contrast/max(threshold*brightest, darkestEdge))
	if edge == 0 {
		return own
	}
	var bendX, bendY, around float64
	for i := -1; i <= 1; i++ {
		weight := float64(2 - i*i)
		bendX += weight * math.Abs(e.luma(-1, i)-2*e.luma(0, i)+e.luma(1, i))
		bendY += weight * math.Abs(e.luma(i, -1)-2*e.luma(i, 0)+e.luma(i, 1))
		around += weight * (e.luma(-1, i) + e.luma(1, i) + float64(1-i*i)*(e.luma(0, -1)+e.luma(0, 1))) / 12
	}
	lone := math.Pow(smoothstep(0, 1, math.Abs(around-here)/contrast), 2) * subpixel
	out := own
	for _, side := range [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		dx, dy := side[0], side[1]
		share := ramp(-0.25, 0.25, float64(dy*dy-dx*dx)*(bendY-bendX)/contrast) *
			ramp(-0.125, 0.125, (math.Abs(e.luma(dx, dy)-here)-math.Abs(e.luma(-dx, -dy)-here))/contrast)
		out = out.add(e.At(e.x+dx, e.y+dy).sub(own).times(edge * share * max(e.stair(dx, dy), lone)))
	}
	return out
}

// stair is the blend weight that a straight edge would give to the neighbour at dx, dy.
func (e edgePixel) stair(dx, dy int) float64 {
	here, beyond := e.luma(0, 0), e.luma(dx, dy)
	if here == beyond {
		return 0
	}
	// follow searches along the edge. It returns the geometric mean of the distances to its possible
	// ends, and the weight of those at which the edge steps towards this pixel.
	follow := func(way int) (length, closing float64) {
		going, length := 1.0, 1.0
		for _, distance := range []int{1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 18} {
			x, y := way*distance*dy*dy, way*distance*dx*dx
			change := (e.luma(x, y) + e.luma(x+dx, y+dy) - here - beyond) / (beyond - here)
			ended := going * ramp(0.375, 0.625, math.Abs(change))
			going, length = going-ended, length*math.Pow(float64(distance)-0.5, ended)
			if change > 0 {
				closing += ended
			}
		}
		return length * math.Pow(17.5, going), closing
	}
	near, closing := follow(-1)
	far, other := follow(1)
	if far < near {
		near, far, closing = far, near, other
	}
	return closing * (0.5 - near/(near+far)) * ramp(0, darkestEdge/2, math.Abs(beyond-here))
}
