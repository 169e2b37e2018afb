package png

import (
	"bytes"
	"cmp"
	stdflate "compress/flate"
	"io"

	"github.com/klauspost/compress/flate"

	"github.com/vkfx/vkfx/internal/files/codec"
)

// A band is some rows that are compressed together. It keeps its buffers from one use to the next.
type band struct {
	filtered, sample []byte
	compressed       bytes.Buffer
	deflaters        map[level]deflater
}

// filter applies Paeth, the best single filter for photos, to every row.
func (b *band) filter(o *codec.Output, l level, top, bottom int) {
	sample := codec.SampleOf(o.Frame)
	pixelBytes := o.Channels * int(sample)
	length := pixelBytes * o.Size.X
	stored, row, above := newLine(length), newLine(length), newLine(length)
	if top > 0 {
		above.pack(codec.Row(o.Frame, top-1), o.Channels, sample)
	}
	b.filtered = b.filtered[:0]
	for y := top; y < bottom; y++ {
		row.pack(codec.Row(o.Frame, y), o.Channels, sample)
		if l == uncompressed {
			b.filtered = append(append(b.filtered, byte(noFilter)), row.bytes()...)
			continue
		}
		applyPaeth(stored, row, above, pixelBytes)
		b.filtered = append(append(b.filtered, byte(paethFilter)), stored.bytes()...)
		row, above = above, row
	}
}

func (b *band) compress(l level, last bool) (err error) {
	if l == adaptive {
		l, err = b.chooseLevel()
		if err != nil {
			return err
		}
	}
	return b.deflate(l, last, b.filtered)
}

// chooseLevel tries a sample, and returns the first level that is about as good as stdlibFast.
// The search for matches takes most of the time, and in a photo's noise it finds none.
func (b *band) chooseLevel() (level, error) {
	const pieces, length = 3, 24 << 10
	if len(b.filtered) < 2*pieces*length {
		return stdlibFast, nil
	}
	b.sample = b.sample[:0]
	for i := range pieces {
		b.sample = append(b.sample, b.filtered[(2*i+1)*len(b.filtered)/(2*pieces):][:length]...)
	}
	err := b.deflate(stdlibFast, true, b.sample)
	enough := b.compressed.Len() * 102 / 100
	for _, l := range []level{huffmanOnly, 3} {
		err = cmp.Or(err, b.deflate(l, true, b.sample))
		if b.compressed.Len() <= enough {
			return l, err
		}
	}
	return stdlibFast, err
}

type deflater interface {
	io.WriteCloser
	Flush() error
	Reset(io.Writer)
}

func newDeflater(l level) (deflater, error) {
	if l == stdlibFast {
		return stdflate.NewWriter(nil, stdflate.BestSpeed)
	}
	return flate.NewWriter(nil, int(l))
}

// deflate replaces what is compressed.
func (b *band) deflate(l level, last bool, data []byte) (err error) {
	w := b.deflaters[l]
	if w == nil {
		w, err = newDeflater(l)
		if err != nil {
			return err
		}
		b.deflaters[l] = w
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
