package compress

import (
	"image"
	"math"
	"slices"

	"github.com/x448/float16"
)

// dwaToLinear undoes DWA's perceptual curve: a gamma up to 1, and a logarithm from there.
var dwaToLinear = lazyCurve(func(v float64) float64 {
	const gamma = 2.2
	if math.Abs(v) <= 1 {
		return math.Copysign(math.Pow(math.Abs(v), gamma), v)
	}
	return math.Copysign(math.Exp(gamma*(math.Abs(v)-1)), v)
})

// coefficients is the halves that are left of a chunk's two lossy streams. A group
// has its DC values channel by channel, and its AC values cell by cell.
type coefficients struct {
	ac []uint16
	dc []byte
}

func cellCount(size image.Point) int {
	return divideUp(size.X, cellSide) * divideUp(size.Y, cellSide)
}

// readGroup reads one channel, or red, green and blue that are stored as Y'CbCr.
func (in *coefficients) readGroup(planes []Plane, b Block, group []int) bool {
	size := b.size(group[0])
	count, across := cellCount(size), divideUp(size.X, cellSide)
	wanted := slices.ContainsFunc(group, func(i int) bool { return planes[i] != nil })
	toLinear := dwaToLinear()
	if len(group) == 1 && b.Channels[group[0]].Linear {
		toLinear = nil
	}
	var cells [3]cell
	for n := range count {
		for c := range group {
			flat, ok := in.readCell(&cells[c], le.Uint16(in.dc[2*(c*count+n):]))
			if !ok {
				return false
			}
			if wanted {
				cells[c].inverseDCT(flat)
			}
		}
		if wanted && len(group) == 3 {
			toRGB(&cells)
		}
		left, top := n%across*cellSide, n/across*cellSide
		for c, i := range group {
			if planes[i] != nil {
				cells[c].place(planes[i][top:min(top+cellSide, size.Y)], left, b.Channels[i].Type, toLinear)
			}
		}
	}
	in.dc = in.dc[2*len(group)*count:]
	return true
}

// readCell reports whether the cell has nothing but its DC value.
func (in *coefficients) readCell(c *cell, dc uint16) (flat, ok bool) {
	// Words from here up, which would be NaNs, count zeros. This one ends the cell.
	const zeros = 0xff00
	*c, flat = cell{float16.Frombits(dc).Float32()}, true
	for at := 1; at < cellArea; {
		if len(in.ac) == 0 {
			return false, false
		}
		word := in.ac[0]
		in.ac = in.ac[1:]
		switch {
		case word == zeros:
			return flat, true
		case word > zeros:
			at += int(word - zeros)
		default:
			c[zigzag[at]], flat = float16.Frombits(word).Float32(), false
			at++
		}
	}
	return flat, true
}

// toRGB has Rec. 709's factors, as the format rounds them.
func toRGB(c *[3]cell) {
	for i := range cellArea {
		y, cb, cr := c[0][i], c[1][i], c[2][i]
		c[0][i], c[1][i], c[2][i] = y+1.5747*cr, y-0.1873*cb-0.4682*cr, y+1.8556*cb
	}
}

// place rounds the cell to halves, which is all that a float channel keeps too.
func (c *cell) place(rows Plane, left int, kind Type, toLinear *curve) {
	for y, row := range rows {
		row = row[left*kind.Bytes():]
		for x, v := range c[y*cellSide:][:min(cellSide, len(row)/kind.Bytes())] {
			half := float16.Fromfloat32(v).Bits()
			if toLinear != nil {
				half = toLinear[half]
			}
			if kind == Half {
				le.PutUint16(row[2*x:], half)
			} else {
				le.PutUint32(row[4*x:], math.Float32bits(float16.Frombits(half).Float32()))
			}
		}
	}
}

const (
	cellSide = 8
	cellArea = cellSide * cellSide
)

// cell is an 8x8 block of samples, or of their DCT coefficients, in row order.
type cell [cellArea]float32

// zigzag is the scan order of a cell's coefficients, as in JPEG.
var zigzag = func() (order [cellArea]uint8) {
	n := 0
	for diagonal := range 2*cellSide - 1 {
		for step := max(0, diagonal-cellSide+1); step <= min(diagonal, cellSide-1); step++ {
			x, y := step, diagonal-step
			if diagonal%2 == 1 {
				x, y = y, x
			}
			order[n] = uint8(y*cellSide + x)
			n++
		}
	}
	return order
}()

// cosines[k] is cos(kπ/16)/2.
var cosines = func() (c [cellSide]float32) {
	for k := range c {
		c[k] = float32(math.Cos(float64(k)*math.Pi/16) / 2)
	}
	return c
}()

// inverseDCT undoes the orthonormal DCT-II. A flat cell has only its DC coefficient.
func (c *cell) inverseDCT(flat bool) {
	if flat {
		value := c[0] / cellSide
		for i := range c {
			c[i] = value
		}
		return
	}
	var transposed cell
	inverseRows(&transposed, c)
	inverseRows(c, &transposed)
}

// inverseRows transforms each row of from into a column of to. The even
// frequencies are symmetric about the middle, and the odd ones change sign there.
func inverseRows(to, from *cell) {
	k := cosines
	for y := range cellSide {
		f := (*[cellSide]float32)(from[y*cellSide:])
		sum, difference := k[4]*(f[0]+f[4]), k[4]*(f[0]-f[4])
		outer, inner := k[2]*f[2]+k[6]*f[6], k[6]*f[2]-k[2]*f[6]
		even := [...]float32{sum + outer, difference + inner, difference - inner, sum - outer}
		odd := [...]float32{
			k[1]*f[1] + k[3]*f[3] + k[5]*f[5] + k[7]*f[7],
			k[3]*f[1] - k[7]*f[3] - k[1]*f[5] - k[5]*f[7],
			k[5]*f[1] - k[1]*f[3] + k[7]*f[5] + k[3]*f[7],
			k[7]*f[1] - k[5]*f[3] + k[3]*f[5] - k[1]*f[7],
		}
		for x := range even {
			to[x*cellSide+y], to[(cellSide-1-x)*cellSide+y] = even[x]+odd[x], even[x]-odd[x]
		}
	}
}
