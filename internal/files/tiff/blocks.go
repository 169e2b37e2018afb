package tiff

import (
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/ifd"
)

// A grid is how a page is cut into blocks, which are strips or tiles. They are
// listed by plane, then by row, then by column.
type grid struct {
	size         image.Point // of a block, with what hangs over the page's edge
	across, down int
	planes       int
	perPixel     int // samples in a block's pixel
	rowBytes     int // in a block's row
	offsets      []uint64
	lengths      []uint64
}

// A block is one strip or tile.
type block struct {
	bounds image.Rectangle // the part that is on the page
	first  int             // which of a pixel's samples its own start with
	data   *io.SectionReader
}

func (f *page) readGrid() (g grid, err error) {
	g.size, g.planes, g.perPixel = f.extent, 1, f.samples
	offsets, lengths := ifd.StripOffsets, ifd.StripByteCounts
	if width := f.tags.Int(ifd.TileWidth, 0); width > 0 {
		const alwaysAllowed = 4096
		g.size = image.Pt(width, f.tags.Int(ifd.TileLength, 0))
		if g.size.Y < 1 || g.size.X > max(2*f.extent.X, alwaysAllowed) || g.size.Y > max(2*f.extent.Y, alwaysAllowed) {
			return g, fmt.Errorf("its tiles of %dx%d don't suit its size", g.size.X, g.size.Y)
		}
		if f.tags.Has(ifd.TileOffsets) {
			offsets, lengths = ifd.TileOffsets, ifd.TileByteCounts
		}
	} else if rows := f.tags.Int(ifd.RowsPerStrip, 0); rows > 0 {
		g.size.Y = min(rows, f.extent.Y)
	}
	if f.planar {
		g.planes, g.perPixel = f.samples, 1
	}
	g.across, g.down = (f.extent.X-1)/g.size.X+1, (f.extent.Y-1)/g.size.Y+1
	g.rowBytes = (g.size.X*g.perPixel*f.bits + 7) / 8

	count := g.across * g.down * g.planes
	if g.offsets, err = f.tags.Uints(offsets, count); err != nil {
		return g, err
	}
	if g.lengths, err = f.tags.Uints(lengths, count); err != nil {
		return g, err
	}
	if len(g.offsets) < count || len(g.lengths) < count {
		return g, errors.New("it lists too few strips or tiles")
	}
	return g, f.checkGrid(g)
}

// checkGrid refuses a page that has too few bytes for its pixels, before it is allocated.
func (f *page) checkGrid(g grid) error {
	var stored, unpacked float64
	bestRatio := float64(f.bestRatio(g))
	for i, offset := range g.offsets {
		length := g.lengths[i]
		if offset > uint64(f.src.Length) || length > uint64(f.src.Length)-offset {
			return io.ErrUnexpectedEOF
		}
		needed := float64(g.rowBytes) * float64(f.block(g, i).bounds.Dy())
		if needed > bestRatio*float64(length) {
			return errShortBlock
		}
		stored, unpacked = stored+float64(length), unpacked+needed
	}
	// Blocks may share their bytes, which would let a small file ask for any amount of work.
	const freePixels, freeBytes = codec.FreePixels, 4 * codec.FreePixels
	pixels := float64(f.extent.X) * float64(f.extent.Y)
	if stored > float64(f.src.Length) && (pixels > freePixels || max(stored, unpacked) > freeBytes) {
		return errors.New("it is too short for so many pixels")
	}
	return nil
}

var errShortBlock = errors.New("a strip or tile has too few pixels")

func (f *page) block(g grid, i int) block {
	corner := image.Pt(i%g.across*g.size.X, i/g.across%g.down*g.size.Y)
	return block{
		bounds: image.Rectangle{corner, corner.Add(g.size)}.Intersect(image.Rectangle{Max: f.extent}),
		first:  i / (g.across * g.down),
		data:   io.NewSectionReader(f.src, int64(g.offsets[i]), int64(g.lengths[i])),
	}
}
