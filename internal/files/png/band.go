package png

import (
	"bytes"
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

// choose resolves adaptive: it tries a sample, and returns the first level that is about as good as stdlibFast.
// The search for matches takes most of the time, and in a photo's noise it finds none.
func (b *band) choose(asked level) level {
	const pieces, length = 3, 24 << 10
	switch {
	case asked != adaptive:
		return asked
	case len(b.filtered) < 2*pieces*length:
		return stdlibFast
	}
	b.sample = b.sample[:0]
	for i := range pieces {
		b.sample = append(b.sample, b.filtered[(2*i+1)*len(b.filtered)/(2*pieces):][:length]...)
	}
	b.deflate(stdlibFast, true, b.sample)
	enough := b.compressed.Len() * 102 / 100
	for _, l := range []level{huffmanOnly, 3} {
		b.deflate(l, true, b.sample)
		if b.compressed.Len() <= enough {
			return l
		}
	}
	return stdlibFast
}

type deflater interface {
	io.WriteCloser
	Flush() error
	Reset(io.Writer)
}

// deflate replaces what is compressed. It cannot fail: every level is valid, and a Buffer takes everything.
func (b *band) deflate(l level, last bool, data []byte) {
	switch {
	case b.deflaters[l] != nil:
	case l == stdlibFast:
		b.deflaters[l], _ = stdflate.NewWriter(nil, stdflate.BestSpeed)
	default:
		b.deflaters[l], _ = flate.NewWriter(nil, int(l))
	}
	w := b.deflaters[l]
	b.compressed.Reset()
	w.Reset(&b.compressed)
	_, _ = w.Write(data)
	if last {
		_ = w.Close()
	} else {
		_ = w.Flush() // ends on a whole byte, and leaves the stream open for the next band
	}
}
