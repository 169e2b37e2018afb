package exr

import (
	"bufio"
	"cmp"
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

// attributeReader reads a header within its limit and the file's size. It keeps its first error.
type attributeReader struct {
	in       *bufio.Reader
	at       int64
	fileSize int64
	err      error
}

func (r *attributeReader) advance(n int64) (ok bool) {
	r.at += n
	switch {
	case r.err != nil:
	case r.at > maxHeaderBytes:
		r.err = codec.Errorf("the EXR header is over the limit of %d MiB", maxHeaderBytes>>20)
	case r.at > r.fileSize:
		r.err = io.ErrUnexpectedEOF
	}
	return r.err == nil
}

func (r *attributeReader) bytes(n int64) (value []byte) {
	if r.advance(n) {
		value = make([]byte, n)
		_, r.err = io.ReadFull(r.in, value)
	}
	return value
}

func (r *attributeReader) skip(n int64) {
	if r.advance(n) {
		_, r.err = r.in.Discard(int(n))
	}
}

func (r *attributeReader) name() string {
	text, err := r.in.ReadSlice(0)
	if len(text) > maxNameBytes+1 {
		err = damaged("a name in its header has no end")
	}
	r.err = cmp.Or(r.err, err)
	if !r.advance(int64(len(text))) {
		return ""
	}
	return string(text[:len(text)-1])
}

// attributes reads one part's header, and returns those in knownAttributes or else all.
func (r *attributeReader) attributes(all bool) (attributes, error) {
	found := attributes{}
	for name := r.name(); name != ""; name = r.name() {
		kind, field := r.name(), r.bytes(4)
		if r.err != nil {
			break
		}
		size := int64(le.Uint32(field))
		want, known := knownAttributes[name]
		mismatched := known && (kind != want.kind || want.size != 0 && size != want.size)
		switch {
		case mismatched && !want.optional:
			return nil, damaged("its %s attribute has the wrong type or size", name)
		case mismatched || !known && !all:
			r.skip(size)
		default:
			found[name] = attribute{kind, r.bytes(size)}
		}
	}
	return found, r.err
}
