package exr

import (
	"bufio"
	"io"

	"github.com/vkfx/vkfx/internal/files/codec"
)

const (
	maxHeaderBytes = 16 << 20 // of all parts together
	maxNameBytes   = 255
)

// knownAttributes lists the attributes that are read. A size of 0 is any size.
var knownAttributes = map[string]struct {
	kind string
	size int64
	// An optional attribute of another type or size is skipped. For any other, that is an error.
	optional bool
}{
	"channels":         {kind: "chlist"},
	"chromaticities":   {kind: "chromaticities", size: 32},
	"chunkCount":       {kind: "int", size: 4, optional: true},
	"compression":      {kind: "compression", size: 1},
	"dataWindow":       {kind: "box2i", size: 16},
	"displayWindow":    {kind: "box2i", size: 16},
	"name":             {kind: "string", optional: true},
	"pixelAspectRatio": {kind: "float", size: 4, optional: true},
	"tiles":            {kind: "tiledesc", size: 9},
	"type":             {kind: "string", optional: true},
	"view":             {kind: "string", optional: true},
}

// attributeReader reads a header within its limit and the file's size.
type attributeReader struct {
	in       *bufio.Reader
	at       int64
	fileSize int64
}

func (r *attributeReader) advance(n int64) error {
	r.at += n
	switch {
	case r.at > maxHeaderBytes:
		return codec.Errorf("the EXR header is over the limit of %d MiB", maxHeaderBytes>>20)
	case r.at > r.fileSize:
		return io.ErrUnexpectedEOF
	}
	return nil
}

func (r *attributeReader) bytes(n int64) ([]byte, error) {
	if err := r.advance(n); err != nil {
		return nil, err
	}
	value := make([]byte, n)
	_, err := io.ReadFull(r.in, value)
	return value, err
}

func (r *attributeReader) skip(n int64) error {
	if err := r.advance(n); err != nil {
		return err
	}
	_, err := r.in.Discard(int(n))
	return err
}

func (r *attributeReader) name() (string, error) {
	text, err := r.in.ReadSlice(0)
	if len(text) > maxNameBytes+1 {
		return "", damaged("a name in its header has no end")
	}
	if err != nil {
		return "", err
	}
	return string(text[:len(text)-1]), r.advance(int64(len(text)))
}

// attributes reads one part's header, and returns those in knownAttributes or else all.
func (r *attributeReader) attributes(all bool) (attributes, error) {
	found := attributes{}
	for {
		name, err := r.name()
		if err != nil || name == "" {
			return found, err
		}
		kind, err := r.name()
		if err != nil {
			return nil, err
		}
		field, err := r.bytes(4)
		if err != nil {
			return nil, err
		}
		size := int64(le.Uint32(field))
		want, known := knownAttributes[name]
		mismatched := known && (kind != want.kind || want.size != 0 && size != want.size)
		switch {
		case mismatched && !want.optional:
			err = damaged("its %s attribute has the wrong type or size", name)
		case mismatched || !known && !all:
			err = r.skip(size)
		default:
			var value []byte
			value, err = r.bytes(size)
			found[name] = attribute{kind, value}
		}
		if err != nil {
			return nil, err
		}
	}
}

// endOfParts reads the zero that follows the last header of a multipart file, if it is next.
func (r *attributeReader) endOfParts() (bool, error) {
	next, err := r.in.Peek(1)
	if err != nil || next[0] != 0 {
		return false, err
	}
	return true, r.skip(1)
}
