package codec

import (
	"bytes"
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

var zipLevel = 4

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
	if _, err := z.zlib.Write(data); err != nil {
		return nil, err
	}
	err = z.zlib.Close()
	return stored.Bytes(), err
}
