package exr

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr/codec"
	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
)

// layout is the parts and channels of a file to write.
type layout struct {
	img       *raster.Raster
	display   image.Rectangle // where img is
	multipart bool
	parts     []outPart
}

type outPart struct {
	attributes attributes // its own copy
	data       image.Rectangle
	channels   []outChannel
	deepChunks [][]byte
}

// outChannel comes from a kept plane or, if that is nil, a component of the result.
type outChannel struct {
	codec.Channel
	plane     *plane
	component int
}

func (l *layout) colorChannel(name string, component int) outChannel {
	kind := codec.Float
	if l.img.Samples == raster.RGBAHalf {
		kind = codec.Half
	}
	return outChannel{Channel: codec.Channel{Name: name, Type: kind, Sampling: everyPixel}, component: component}
}

// colorLayout is for a file that holds only the result.
func colorLayout(img *raster.Raster, k *Kept) *layout {
	l := &layout{img: img, display: image.Rectangle{Max: img.Size}}
	p, names := outPart{attributes: attributes{}, data: l.display}, "RGBA"
	if k != nil {
		p.attributes = k.attributes.where(func(b bond) bool { return b != toFraming || k.display == l.display })
	}
	if img.Samples == raster.GrayFloat {
		names = "Y"
	} else if img.Opaque {
		names = "RGB"
	}
	for i := range names {
		p.channels = append(p.channels, l.colorChannel(names[i:i+1], i))
	}
	l.parts = []outPart{p}
	return l
}

// keptLayout puts the result in the place of a file's colour.
func keptLayout(img *raster.Raster, k *Kept) (*layout, error) {
	if err := k.CheckSize(img.Size); err != nil {
		return nil, err
	}
	if img.Samples == raster.GrayFloat {
		return nil, errors.New("the other channels can be kept only beside a result in RGBA")
	}
	l := &layout{img: img, display: k.display, multipart: k.multipart}
	for _, kept := range k.parts {
		p := outPart{attributes: maps.Clone(kept.attributes), data: kept.data, deepChunks: kept.deepChunks}
		for _, samples := range kept.planes {
			p.channels = append(p.channels, outChannel{Channel: samples.Channel, plane: samples})
		}
		l.parts = append(l.parts, p)
	}
	gray := k.luminance && isGray(img)
	for component, place := range k.color {
		switch {
		case gray && component == 0:
			place.name = place.name[:len(place.name)-1] + "Y"
		case gray && component != raster.Alpha, place.added && component == raster.Alpha && img.Opaque:
			continue
		}
		used := usedArea(img, component).Add(l.display.Min)
		if place.added && component != raster.Alpha && used.Empty() {
			continue
		}
		p := &l.parts[place.part]
		p.channels = append(p.channels, l.colorChannel(place.name, component))
		if err := p.cover(used, k.parts[place.part].data, img.Size); err != nil {
			return nil, err
		}
	}
	// A part may have held nothing but a luminance or a chroma.
	l.parts = slices.DeleteFunc(l.parts, func(p outPart) bool { return p.channels == nil && p.deepChunks == nil })
	return l, nil
}

// cover widens the data window, which was old at first, where an effect has
// spread the colour past it. The window stays on the grid of every channel.
func (p *outPart) cover(used, old image.Rectangle, size image.Point) error {
	if used.In(p.data) {
		return nil
	}
	cell := codec.Channel{Sampling: everyPixel}
	for _, c := range p.channels {
		cell.Sampling = image.Pt(commonMultiple(cell.Sampling.X, c.Sampling.X), commonMultiple(cell.Sampling.Y, c.Sampling.Y))
	}
	// Grid rounds up, so the near corner is first moved back by almost a cell.
	used.Min = used.Min.Sub(cell.Sampling).Add(everyPixel)
	cells, step := cell.Grid(used), cell.Sampling
	p.data = p.data.Union(image.Rect(cells.Min.X*step.X, cells.Min.Y*step.Y, cells.Max.X*step.X, cells.Max.Y*step.Y))
	grown := p.data.Size()
	if max(grown.X, grown.Y) > raster.MaxSide || raster.OutOfProportion(raster.Area(grown), raster.Area(old.Size())+raster.Area(size)) {
		return fmt.Errorf("the other channels can't be kept, since a data window would have to grow to %dx%d", grown.X, grown.Y)
	}
	return nil
}

func commonMultiple(a, b int) int {
	divisor := a
	for rest := b; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	return a / divisor * b
}

// usedArea bounds the pixels in which a component has any bit set.
func usedArea(img *raster.Raster, component int) (used image.Rectangle) {
	size, step := img.Samples.SampleBytes(), img.Samples.PixelBytes()
	zero := make([]byte, size)
	for y := range img.Size.Y {
		row, left, right := img.Row(y)[component*size:], 0, img.Size.X
		for left < right && bytes.HasPrefix(row[left*step:], zero) {
			left++
		}
		for left < right && bytes.HasPrefix(row[(right-1)*step:], zero) {
			right--
		}
		used = used.Union(image.Rect(left, y, right, y+1))
	}
	return used
}

func isGray(img *raster.Raster) bool {
	size := img.Samples.SampleBytes()
	for pixel := range slices.Chunk(img.Pix, img.Samples.PixelBytes()) {
		if !bytes.Equal(pixel[:2*size], pixel[size:3*size]) {
			return false
		}
	}
	return true
}
