package compress

import (
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"
)

// inflate leaves a zlib stream in d.deltas, if it is valid and has exactly count bytes.
func (d *Decoder) inflate(stored []byte, count int) (ok bool) {
	if count > deflateRatio*len(stored) {
		return false
	}
	d.deltas = resized(d.deltas, count)
	d.stored.Reset(stored)
	var err error
	if reusable, ok := d.zlib.(zlib.Resetter); ok {
		err = reusable.Reset(&d.stored, nil)
	} else {
		d.zlib, err = zlib.NewReader(&d.stored)
	}
	if err != nil {
		return false
	}
	if _, err := io.ReadFull(d.zlib, d.deltas); err != nil {
		return false
	}
	// The checksum is verified only on reaching the end.
	_, err = io.ReadFull(d.zlib, make([]byte, 1))
	return errors.Is(err, io.EOF)
}

// zipLevel keeps files as small as OpenEXR's own, within a few percent.
const zipLevel = 6

// deflate appends data to out as a zlib stream. It cannot fail: the level is valid, and a Buffer takes everything.
func (e *Encoder) deflate(out, data []byte) []byte {
	if e.zlib == nil {
		e.zlib, _ = zlib.NewWriterLevel(nil, zipLevel)
	}
	stored := bytes.NewBuffer(out)
	e.zlib.Reset(stored)
	// The low bytes and the high ones are so unlike that long runs of each get codes of their own.
	if half := len(data) / 2; half >= 4<<10 {
		_, _ = e.zlib.Write(data[:half])
		_ = e.zlib.Flush()
		data = data[half:]
	}
	_, _ = e.zlib.Write(data)
	_ = e.zlib.Close()
	return stored.Bytes()
}
