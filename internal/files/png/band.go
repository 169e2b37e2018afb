package png

import (
	"bytes"
	"cmp"
	stdflate "compress/flate"
	"io"

	"github.com/klauspost/compress/flate"
)

// A band is some rows on their way into a file. It keeps its buffers from one use to the next.
type band struct {
	filtered, sample []byte
	compressed       bytes.Buffer
	deflaters        map[Level]deflater
}

// filter applies Paeth, the best single filter for photos, to every row.
func (b *band) filter(r Raster, o Options, top, bottom int) {
	pixel := o.Channels * r.Depth
	length := pixel * r.Size.X
	stored, row, above := newLine(length), newLine(length), newLine(length)
	if top > 0 {
		r.pack(above, top-1, o.Channels)
	}
	b.filtered = b.filtered[:0]
	for y := top; y < bottom; y++ {
		r.pack(row, y, o.Channels)
		if o.Level == None {
			b.filtered = append(append(b.filtered, byte(noFilter)), row.bytes()...)
			continue
		}
		applyPaeth(stored, row, above, pixel)
		b.filtered = append(append(b.filtered, byte(paethFilter)), stored.bytes()...)
		row, above = above, row
	}
}

// Two more ways to compress, beside zlib's levels.
const (
	codesAlone Level = flate.HuffmanOnly
	standard   Level = -3 // the standard library's fastest, which is the best at flat graphics
)

func (b *band) compress(level Level, last bool) (err error) {
	if level == Fast {
		if level, err = b.quickest(); err != nil {
			return err
		}
	}
	return b.deflate(level, last, b.filtered)
}

// quickest tries a sample, and returns the first way that is about as good as the standard.
// The search for repeats takes most of the time, and in a photo's noise it finds none.
func (b *band) quickest() (Level, error) {
	const pieces, length = 3, 24 << 10
	if len(b.filtered) < 2*pieces*length {
		return standard, nil
	}
	b.sample = b.sample[:0]
	for i := range pieces {
		b.sample = append(b.sample, b.filtered[(2*i+1)*len(b.filtered)/(2*pieces):][:length]...)
	}
	err := b.deflate(standard, true, b.sample)
	enough := b.compressed.Len() * 102 / 100
	for _, level := range []Level{codesAlone, 3} {
		err = cmp.Or(err, b.deflate(level, true, b.sample))
		if b.compressed.Len() <= enough {
			return level, err
		}
	}
	return standard, err
}

type deflater interface {
	io.WriteCloser
	Flush() error
	Reset(io.Writer)
}

func newDeflater(level Level) (deflater, error) {
	if level == standard {
		return stdflate.NewWriter(nil, stdflate.BestSpeed)
	}
	return flate.NewWriter(nil, int(level))
}

// deflate replaces what is compressed.
func (b *band) deflate(level Level, last bool, data []byte) (err error) {
	w := b.deflaters[level]
	if w == nil {
		if w, err = newDeflater(level); err != nil {
			return err
		}
		b.deflaters[level] = w
	}
	b.compressed.Reset()
	w.Reset(&b.compressed)
	if _, err := w.Write(data); err != nil {
		return err
	}
	if last {
		return w.Close()
	}
	// Flush ends on a whole byte and leaves the stream open for the next band.
	return w.Flush()
}
