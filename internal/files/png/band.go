package png

import (
	"bytes"

	"github.com/klauspost/compress/flate"
)

// A band is some rows on their way into a file. It keeps its buffers from one use to the next.
type band struct {
	filtered   []byte
	compressed bytes.Buffer
	deflaters  map[int]*flate.Writer // by level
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

func (b *band) compress(level Level, last bool) error {
	if level == Fast {
		level = 1
	}
	return b.deflate(int(level), last, b.filtered)
}

// deflate replaces what is compressed.
func (b *band) deflate(level int, last bool, data []byte) (err error) {
	w := b.deflaters[level]
	if w == nil {
		if w, err = flate.NewWriter(nil, level); err != nil {
			return err
		}
		if b.deflaters == nil {
			b.deflaters = map[int]*flate.Writer{}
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
