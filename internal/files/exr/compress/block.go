package compress

import (
	"encoding/binary"
	"image"
	"iter"
	"sync"

	"github.com/x448/float16"
)

var le = binary.LittleEndian

// Type is how a sample is stored, by its number in a header.
type Type uint32

// The types of sample. All are little-endian.
const (
	Uint Type = iota
	Half
	Float
)

// Bytes is the size of one sample.
func (t Type) Bytes() int {
	if t == Half {
		return 2
	}
	return 4
}

// Channel is an entry of a header's list of channels.
type Channel struct {
	Name string
	Type Type
	// Linear is the pLinear hint: the values are already perceptually linear.
	Linear bool
	// Sampling is at least 1,1. A pixel has a sample if its coordinates are multiples of it.
	Sampling image.Point
}

// Grid returns the samples within some pixels. Sample x,y is at x,y times Sampling.
func (c Channel) Grid(pixels image.Rectangle) image.Rectangle {
	up := func(p image.Point) image.Point {
		return image.Pt(divideUp(p.X, c.Sampling.X), divideUp(p.Y, c.Sampling.Y))
	}
	return image.Rectangle{up(pixels.Min), up(pixels.Max)}
}

func divideUp(a, b int) int {
	if a > 0 {
		a += b - 1
	}
	return a / b
}

// Block is the shape of a chunk: a tile or some scanlines.
type Block struct {
	Channels []Channel // sorted by name
	Rect     image.Rectangle
}

// Plane is the rows of one channel's samples, from the top.
type Plane [][]byte

// Bytes is the size of the block's samples without compression.
func (b Block) Bytes() (total int64) {
	for i := range b.Channels {
		total += int64(b.rowBytes(i)) * int64(b.size(i).Y)
	}
	return total
}

// bytesOf is the same for some channels, of a block that has passed the limits.
func (b Block) bytesOf(channels ...int) (total int) {
	for _, i := range channels {
		total += b.rowBytes(i) * b.size(i).Y
	}
	return total
}

func (b Block) rowBytes(i int) int { return b.size(i).X * b.Channels[i].Type.Bytes() }

// size is the number of samples of channel i in each direction.
func (b Block) size(i int) image.Point {
	return b.Channels[i].Grid(b.Rect).Size()
}

// rows yields the channel and the row of its plane for each row of an
// uncompressed chunk, where a line has all of one channel and then the next.
func (b Block) rows() iter.Seq2[int, int] {
	return func(yield func(channel, row int) bool) {
		for y := b.Rect.Min.Y; y < b.Rect.Max.Y; y++ {
			for i := range b.Channels {
				step := b.Channels[i].Sampling.Y
				if y%step == 0 && !yield(i, (y-b.Rect.Min.Y)/step) {
					return
				}
			}
		}
	}
}

// resized returns a slice of length n with unspecified content, reusing buffer.
func resized[T byte | uint16 | []byte | Plane](buffer []T, n int) []T {
	if n <= cap(buffer) {
		return buffer[:n]
	}
	return make([]T, n, n+n/8)
}

// Planes is memory for the planes of a block, to be used for one block after another.
type Planes struct {
	planes []Plane
	rows   [][]byte
	pix    []byte
}

// For returns a plane of unspecified samples for each wanted channel of b, and
// nil for the others. They are valid until the next call.
func (p *Planes) For(b Block, wanted []bool) []Plane {
	total := 0
	for i := range b.Channels {
		if wanted[i] {
			total += b.bytesOf(i)
		}
	}
	p.pix = resized(p.pix, total)
	planes, pix := p.unset(b, wanted), p.pix
	for i, plane := range planes {
		length := b.rowBytes(i)
		for y := range plane {
			plane[y], pix = pix[:length], pix[length:]
		}
	}
	return planes
}

// within is For with the rows left where they are in an uncompressed chunk.
func (p *Planes) within(raw []byte, b Block, wanted []bool) []Plane {
	planes := p.unset(b, wanted)
	for i, y := range b.rows() {
		length := b.rowBytes(i)
		if wanted[i] {
			planes[i][y] = raw[:length]
		}
		raw = raw[length:]
	}
	return planes
}

// unset returns planes of the right heights, whose rows are yet to be set.
func (p *Planes) unset(b Block, wanted []bool) []Plane {
	total := 0
	for i := range b.Channels {
		if wanted[i] {
			total += b.size(i).Y
		}
	}
	p.planes, p.rows = resized(p.planes, len(b.Channels)), resized(p.rows, total)
	rows := p.rows
	for i := range p.planes {
		p.planes[i] = nil
		if wanted[i] {
			height := b.size(i).Y
			p.planes[i], rows = rows[:height], rows[height:]
		}
	}
	return p.planes
}

// fill copies the plane's rows from the start of samples.
func (p Plane) fill(samples []byte) {
	for _, row := range p {
		samples = samples[copy(row, samples):]
	}
}

// curve maps the bits of one half to those of another.
type curve [1 << 16]uint16

// lazyCurve tabulates f on first use. Infinities and NaNs become zero.
func lazyCurve(f func(float64) float64) func() *curve {
	return sync.OnceValue(func() *curve {
		table := new(curve)
		for bits := range table {
			if half := float16.Frombits(uint16(bits)); half.IsFinite() {
				table[bits] = float16.Fromfloat32(float32(f(float64(half.Float32())))).Bits()
			}
		}
		return table
	})
}
