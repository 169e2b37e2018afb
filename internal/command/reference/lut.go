package reference

import (
	"cmp"
	"slices"
)

// A Table is one of the two parts of a .cube file. The zero value stands for an absent part.
type Table struct {
	Size      int     // entries along each axis
	Low, High float64 // the input range
	Entries   []Pixel // in a 3D table, red changes fastest
}

// A LUT is a 1D table followed by a 3D one.
type LUT struct{ Shaper, Cube Table }

// LUT grades with a table that takes values in one space and gives them in another, or the same.
func (c Context) LUT(img *Image, lut LUT, strength float64, in, out Space) *Image {
	grade := func(p Pixel) Pixel { return lut.Cube.tetrahedral(lut.Shaper.perChannel(p)) }
	if in == out {
		return c.mapIn(in, img, func(p Pixel) Pixel { return p.mix(grade(p), strength) })
	}
	graded := c.Convert(img, c.Working, in).Map(func(p Pixel) Pixel { return c.perPixel(p, grade) })
	return c.inSpace(out, img, func(img *Image) *Image {
		return zip(img.Map(c.limit), graded, func(p, q Pixel) Pixel { return p.mix(q, strength) })
	})
}

// locate returns the entry at or below a value, and the fraction of the way to the next.
func (t Table) locate(v float64) (index int, fraction float64) {
	position := ramp(t.Low, t.High, v) * float64(t.Size-1)
	index = min(int(position), t.Size-2)
	return index, position - float64(index)
}

func (t Table) perChannel(p Pixel) Pixel {
	if t.Size == 0 {
		return p
	}
	for channel := range 3 {
		i, fraction := t.locate(p[channel])
		p[channel] = mix(t.Entries[i][channel], t.Entries[i+1][channel], fraction)
	}
	return p
}

// tetrahedral walks from a cell's first corner to its last, along the axis with the largest fraction first.
func (t Table) tetrahedral(p Pixel) Pixel {
	if t.Size == 0 {
		return p
	}
	type edge struct {
		stride   int
		fraction float64
	}
	corner, edges := 0, []edge{}
	for channel, stride := range []int{1, t.Size, t.Size * t.Size} {
		i, fraction := t.locate(p[channel])
		corner, edges = corner+i*stride, append(edges, edge{stride, fraction})
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(b.fraction, a.fraction) })
	out := t.Entries[corner]
	for _, e := range edges {
		out = out.add(t.Entries[corner+e.stride].sub(t.Entries[corner]).times(e.fraction))
		corner += e.stride
	}
	return out
}
