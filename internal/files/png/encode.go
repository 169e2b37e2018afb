package png

import (
	"bytes"
	stdflate "compress/flate"
	"encoding/binary"
	"hash/adler32"
	"io"
	"runtime"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/vkfx/vkfx/internal/files/codec"
)

// Compressions names those that are written. The digits are zlib's levels.
var Compressions = []string{"fast", "none", "zip", "best", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9"}

// A level is zlib's 1 to 9, or one of these.
type level int

const (
	uncompressed level = 0
	adaptive     level = -1 // the fastest of those below, or 3, that keeps the band small
	huffmanOnly  level = flate.HuffmanOnly
	stdlibFast   level = -3 // the standard library's fastest, which is the best at flat graphics
)

func levelOf(compression string) level {
	named := map[string]level{"": adaptive, "fast": adaptive, "none": uncompressed, "zip": 6, "best": 9}
	if l, ok := named[compression]; ok {
		return l
	}
	return level(compression[0] - '0')
}

// bandBytes is large enough that restarting the compressor costs under 1%.
const bandBytes = 1 << 20

// A band's compressors take longer to make than a small picture takes to compress.
var bandPool = sync.Pool{New: func() any { return &band{deflaters: map[level]deflater{}} }}

// Encode compresses bands of rows in parallel and joins them into one zlib
// stream. image/png uses one processor, tries five filters a row, and makes an
// interface call for each 16-bit pixel.
func Encode(w *codec.Writer, o *codec.Output) error {
	l, sample := levelOf(o.Compression), codec.SampleOf(o.Frame)
	w.Put([]byte(Signature))
	head, _ := binary.Append(nil, be, header{ // it has a fixed size
		Width: uint32(o.Size.X), Height: uint32(o.Size.Y), Bits: uint8(8 * sample),
		ColorType: [...]uint8{1: 0, 3: 2, 4: 6}[o.Channels],
	})
	writeChunk(w, "IHDR", head)
	writeColor(w, o.ColorTags, o.Mastering)
	writeInfo(w, o.Resolution, o.Blocks)
	writeChunk(w, "IDAT", []byte{0x78, 0x01}) // zlib's header: a window of 32 KiB

	rows := max(bandBytes/(o.Size.X*int(sample)*o.Channels), 1)
	bands := make([]*band, min(runtime.GOMAXPROCS(0), (o.Size.Y-1)/rows+1))
	for i := range bands {
		bands[i] = bandPool.Get().(*band)
		defer bandPool.Put(bands[i])
	}
	checksum := adler32.New()
	for y := 0; y < o.Size.Y && w.Err == nil; y += rows * len(bands) {
		used := min(len(bands), (o.Size.Y-y-1)/rows+1)
		var group sync.WaitGroup
		for i, b := range bands[:used] {
			group.Go(func() {
				top := y + i*rows
				b.filter(o, l, top, min(top+rows, o.Size.Y))
				b.deflate(b.choose(l), top+rows >= o.Size.Y, b.filtered)
			})
		}
		group.Wait()
		for _, b := range bands[:used] {
			checksum.Write(b.filtered)
			writeChunk(w, "IDAT", b.compressed.Bytes())
		}
	}
	writeChunk(w, "IDAT", checksum.Sum(nil))
	writeChunk(w, "IEND", nil)
	return w.Err
}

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
