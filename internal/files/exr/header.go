package exr

import (
	"bufio"
	"cmp"
	"image"
	"io"
	"slices"

	"github.com/vkfx/vkfx/internal/files/codec"
)

// Magic is how every OpenEXR file starts.
const Magic = "\x76\x2f\x31\x01"

// The word after Magic is the version and these flags.
const (
	version = 2

	flagTiled     = 1 << 9 // of a file with one part
	flagLongNames = 1 << 10
	flagDeep      = 1 << 11
	flagMultipart = 1 << 12
)

// maxChannels bounds the work that each chunk takes, however few bytes it has.
const maxChannels = 4096

var errDeep = codec.Errorf("deep EXR files can't be read, so flatten this one")

// file is what the headers say.
type file struct {
	src       *codec.Source
	multipart bool
	parts     []*part
	first     *part      // the first that is flat
	channels  []*channel // of all flat parts
	display   image.Rectangle
	// unclaimed is the bytes of the file that no chunk has claimed yet.
	unclaimed int64
}

// readHeaders keeps only the attributes that it needs, unless allAttributes is set.
func readHeaders(src *codec.Source, allAttributes bool) (_ *file, err error) {
	in := &attributeReader{in: src.From(0), fileSize: src.Length}
	start := in.bytes(8)
	if in.err != nil {
		return nil, in.err
	}
	flags := le.Uint32(start[4:])
	switch {
	case flags&0xff != version:
		return nil, codec.Errorf("version %d of EXR can't be read, only version %d", flags&0xff, version)
	case flags&^(0xff|flagTiled|flagLongNames|flagDeep|flagMultipart) != 0:
		return nil, codec.Errorf("the EXR file uses unknown features (flags %#x)", flags&^0xff)
	case flags&(flagDeep|flagMultipart) == flagDeep:
		return nil, errDeep
	}
	f := &file{src: src, multipart: flags&flagMultipart != 0}
	if err := f.readParts(in, flags, allAttributes); err != nil {
		return nil, err
	}
	first := slices.IndexFunc(f.parts, func(p *part) bool { return !p.deep })
	if first < 0 {
		return nil, errDeep
	}
	f.first = f.parts[first]
	f.display, err = parseWindow("image", f.first.attributes["displayWindow"].value, src.MaxSide)
	if err != nil {
		return nil, err
	}
	// The parts' offset tables follow the headers, in the same order.
	end := in.at
	for _, p := range f.parts {
		p.table, end = end, end+8*p.chunkCount
	}
	f.unclaimed = src.Length - end
	return f, f.nameChannels()
}

func (f *file) readParts(in *attributeReader, flags uint32, allAttributes bool) error {
	for channels := 0; ; {
		found, err := in.attributes(allAttributes)
		if err != nil {
			return err
		}
		p, err := parsePart(found, flags)
		if err != nil {
			return err
		}
		channels += len(p.channels)
		if channels > maxChannels {
			return errManyChannels
		}
		p.number, f.parts = len(f.parts), append(f.parts, p)
		if !f.multipart {
			return nil
		}
		// A zero follows the last header. If Peek fails, so will the next read.
		if next, _ := in.in.Peek(1); string(next) == "\x00" {
			in.skip(1)
			return in.err
		}
	}
}

// nameChannels lists the channels as if one part held them all. After the first
// part, a channel with no prefix gets its part's name for one. So does every
// channel of a part that repeats a name, as the second view of a stereo pair may.
func (f *file) nameChannels() error {
	taken := map[string]bool{}
	isTaken := func(c *channel) bool { return taken[c.fullName] }
	for _, p := range f.parts {
		if p.deep {
			continue
		}
		for _, c := range p.channels {
			if layerOf(c.Name) == "" && p != f.first {
				c.fullName = p.layerName() + "." + c.Name
			}
		}
		if slices.ContainsFunc(p.channels, isTaken) {
			for _, c := range p.channels {
				c.fullName = p.layerName() + "." + c.fullName
			}
		}
		for _, c := range p.channels {
			if isTaken(c) {
				return damaged("it has two channels named %q", c.fullName)
			}
			taken[c.fullName], f.channels = true, append(f.channels, c)
		}
	}
	return nil
}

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
