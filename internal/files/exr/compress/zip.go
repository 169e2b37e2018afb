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

// decodePXR24 inflates rows of differences from the sample on the left. A row
// has the top byte of each difference, then the next byte of each, and so on.
func (d *Decoder) decodePXR24(planes []Plane, stored []byte, b Block) bool {
	// A float has lost its lowest byte.
	storedBytes := [...]int{Uint: 4, Half: 2, Float: 3}
	total := 0
	for i, c := range b.Channels {
		size := b.size(i)
		total += size.X * size.Y * storedBytes[c.Type]
	}
	if !d.inflate(stored, total) {
		return false
	}
	rest := d.deltas
	for i, y := range b.rows() {
		kind, width := b.Channels[i].Type, b.size(i).X
		if planes[i] != nil {
			sumRow(planes[i][y], rest, kind, width)
		}
		rest = rest[width*storedBytes[kind]:]
	}
	return true
}

func sumRow(row, differences []byte, kind Type, width int) {
	var sample uint32
	for x := range width {
		sample += uint32(differences[x])<<24 | uint32(differences[width+x])<<16
		if kind == Half {
			le.PutUint16(row[2*x:], uint16(sample>>16))
			continue
		}
		sample += uint32(differences[2*width+x]) << 8
		if kind == Uint {
			sample += uint32(differences[3*width+x])
		}
		le.PutUint32(row[4*x:], sample)
	}
}
