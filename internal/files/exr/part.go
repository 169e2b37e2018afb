package exr

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
	"github.com/vkfx/vkfx/internal/pixel"
)

// The values of a part's type attribute.
const (
	typeLines     = "scanlineimage"
	typeTiles     = "tiledimage"
	typeDeepLines = "deepscanline"
	typeDeepTiles = "deeptile"
)

// part is one image of a file.
type part struct {
	attributes  attributes
	number      int
	name, view  string
	tiled, deep bool
	channels    []*channel // sorted by name, the order of their samples
	stored      []compress.Channel
	method      compress.Method
	data        image.Rectangle
	chunkSize   image.Point // pixels of a whole tile or block of scanlines
	table       int64       // where the offsets of its chunks are
	chunkCount  int64
}

func parsePart(a attributes, flags uint32) (_ *part, err error) {
	p := &part{attributes: a, tiled: flags&flagTiled != 0}
	required := []string{"channels", "compression", "dataWindow", "displayWindow"}
	if flags&flagMultipart != 0 {
		required = append(required, "chunkCount")
		if err := p.parseIdentity(); err != nil {
			return nil, err
		}
	}
	if p.tiled {
		required = append(required, "tiles")
	}
	for _, name := range required {
		if a[name].value == nil {
			return nil, damaged("it has no %s attribute", name)
		}
	}
	// Overscan is cropped, so it does not count against the caller's limit.
	if p.data, err = parseWindow("data window", a["dataWindow"].value, 0); err != nil {
		return nil, err
	}
	p.method = compress.Method(a["compression"].value[0])
	if err := p.parseChunking(flags&flagMultipart != 0); err != nil {
		return nil, err
	}
	return p, p.parseChannels(a["channels"].value)
}

// parseIdentity reads what tells the parts of a multipart file apart.
func (p *part) parseIdentity() error {
	p.name, p.view = string(p.attributes["name"].value), string(p.attributes["view"].value)
	kind := string(p.attributes["type"].value)
	p.tiled, p.deep = kind == typeTiles || kind == typeDeepTiles, kind == typeDeepLines || kind == typeDeepTiles
	if !p.tiled && !p.deep && kind != typeLines {
		return damaged("a part has the unknown type %.40q", kind)
	}
	return nil
}

// parseChunking leaves an unknown compression to be refused if the part is read.
func (p *part) parseChunking(multipart bool) error {
	p.chunkSize = p.data.Size()
	if p.tiled {
		tiles := p.attributes["tiles"].value
		width, height := le.Uint32(tiles), le.Uint32(tiles[4:])
		if width == 0 || height == 0 {
			return damaged("its tiles have no pixels")
		}
		p.chunkSize = image.Pt(int(min(width, pixel.MaxSide)), int(min(height, pixel.MaxSide)))
	} else if p.method.Readable() {
		p.chunkSize.Y = p.method.Lines()
	}
	p.chunkCount = codec.Area(p.grid())
	if multipart {
		// The attribute counts the smaller levels of a tiled part too.
		listed := int64(le.Uint32(p.attributes["chunkCount"].value))
		if listed < p.chunkCount {
			return damaged("a part has too few chunks for its pixels")
		}
		p.chunkCount = listed
	}
	return nil
}

// grid is the number of chunks in each direction, at full resolution.
func (p *part) grid() image.Point {
	size := p.data.Size().Add(p.chunkSize).Sub(image.Pt(1, 1))
	return image.Pt(size.X/p.chunkSize.X, size.Y/p.chunkSize.Y)
}

// isVerbatim reports whether the part's chunks can be copied, but not decoded.
func (p *part) isVerbatim() bool { return p.deep || !p.method.Readable() }

// isMipmapped reports whether a tiled part also has smaller levels.
func (p *part) isMipmapped() bool {
	const levelMode = 0x0f // of the byte after a tile's size
	return p.tiled && p.attributes["tiles"].value[8]&levelMode != 0
}

func (p *part) layerName() string {
	if p.name == "" || len(p.name) > maxNameBytes {
		return fmt.Sprint("part", p.number)
	}
	return p.name
}

var errManyChannels = codec.Errorf("the EXR file is over the limit of %d channels", maxChannels)

// fullSampling is the sampling of a channel that is not subsampled.
var fullSampling = image.Pt(1, 1)

// channel is one of a file that is being read.
type channel struct {
	compress.Channel
	// fullName is unique in the file, where Name is only in its part.
	fullName string
	part     *part
	index    int // in its part
}

func (p *part) parseChannels(list []byte) error {
	// After the name: type, a hint and padding, sampling in x, sampling in y.
	const fieldBytes = 16
	for len(list) > 0 && list[0] != 0 {
		name, fields, _ := bytes.Cut(list, []byte{0})
		if len(name) > maxNameBytes || len(fields) < fieldBytes {
			return damaged("its list of channels is malformed")
		}
		sampling := image.Pt(int(int32(le.Uint32(fields[8:]))), int(int32(le.Uint32(fields[12:]))))
		kind := compress.Type(le.Uint32(fields))
		c := compress.Channel{Name: string(name), Type: kind, Linear: fields[4] != 0, Sampling: sampling}
		switch {
		case c.Type > compress.Float:
			return damaged("channel %q has an unknown type", c.Name)
		case !p.allows(sampling):
			return damaged("the sampling of channel %q does not fit its pixels", c.Name)
		case len(p.stored) == maxChannels:
			return errManyChannels
		}
		p.stored, list = append(p.stored, c), fields[fieldBytes:]
	}
	if len(p.stored) == 0 {
		return damaged("it has no channels")
	}
	slices.SortFunc(p.stored, func(a, b compress.Channel) int { return strings.Compare(a.Name, b.Name) })
	for i, c := range p.stored {
		p.channels = append(p.channels, &channel{c, c.Name, p, i})
	}
	return nil
}

// allows reports whether the data window is made of whole cells of a sampling.
// Tiles are never subsampled.
func (p *part) allows(sampling image.Point) bool {
	if sampling.X < 1 || sampling.Y < 1 || p.tiled {
		return sampling == fullSampling
	}
	cell := image.Rectangle{Max: sampling}
	return p.data.Min.Mod(cell) == image.Point{} && p.data.Max.Mod(cell) == image.Point{}
}

func channelsAttribute(channels []compress.Channel) attribute {
	var list []byte
	for _, c := range channels {
		hint := 0
		if c.Linear {
			hint = 1
		}
		list = appendWords(append(list, c.Name+"\x00"...), int(c.Type), hint, c.Sampling.X, c.Sampling.Y)
	}
	return attribute{"chlist", append(list, 0)}
}
