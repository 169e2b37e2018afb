package exr

import (
	"fmt"
	"image"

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
