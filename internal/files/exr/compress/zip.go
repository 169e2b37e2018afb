package compress

import (
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"
)

type inflater struct {
	stored bytes.Reader
	zlib   io.Reader
}

// inflate reports whether stored is a valid zlib stream of exactly len(out) bytes.
func (z *inflater) inflate(out, stored []byte) bool {
	z.stored.Reset(stored)
	var err error
	if reusable, ok := z.zlib.(zlib.Resetter); ok {
		err = reusable.Reset(&z.stored, nil)
	} else {
		z.zlib, err = zlib.NewReader(&z.stored)
	}
	if err != nil {
		return false
	}
	if _, err := io.ReadFull(z.zlib, out); err != nil {
		return false
	}
	// The checksum is verified only on reaching the end.
	_, err = io.ReadFull(z.zlib, make([]byte, 1))
	return errors.Is(err, io.EOF)
}

// zipLevel keeps files as small as OpenEXR's own, within a few percent.
const zipLevel = 6

type deflater struct {
	zlib *zlib.Writer
}

// deflate appends data to out as a zlib stream.
func (z *deflater) deflate(out, data []byte) (_ []byte, err error) {
	stored := bytes.NewBuffer(out)
	if z.zlib != nil {
		z.zlib.Reset(stored)
	} else if z.zlib, err = zlib.NewWriterLevel(stored, zipLevel); err != nil {
		return nil, err
	}
	// The low bytes and the high ones are so unlike that long runs of each get codes of their own.
	if half := len(data) / 2; half >= 4<<10 {
		_, err = z.zlib.Write(data[:half])
		data, err = data[half:], cmp.Or(err, z.zlib.Flush())
	}
	_, last := z.zlib.Write(data)
	err = cmp.Or(err, last, z.zlib.Close())
	return stored.Bytes(), err
}
