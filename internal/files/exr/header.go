package exr

import (
	"image"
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
