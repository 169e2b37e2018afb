package exr

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr/codec"
	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
)

// layout is the parts and channels of a file to write.
type layout struct {
	img       *raster.Raster
	display   image.Rectangle // where img is
	multipart bool
	parts     []outPart
	remap     *remap // nil if the kept planes stay where they were
}

type outPart struct {
	attributes attributes // its own copy
	data       image.Rectangle
	method     codec.Method
	channels   []outChannel
	verbatim   [][]byte
	deep       bool
}

// outChannel comes from a kept plane or, if that is nil, a component of the result.
type outChannel struct {
	codec.Channel
	plane     *plane
	component int
}

func newLayout(img *raster.Raster, o Options) (*layout, error) {
	k := o.Kept
	if !k.HasChannels() {
		return colorLayout(img, o), nil
	}
	l, err := keptLayout(img, o)
	if errors.Is(err, errWindowTooLarge) && len(k.moves) == 0 {
		// Moving the planes, even to where they are, cuts them down to the display window.
		o.Kept = k.Moved([]Move{{Size: img.Size, Right: mgl64.Vec2{1, 0}, Down: mgl64.Vec2{0, 1}}})
		return keptLayout(img, o)
	}
	return l, err
}

func (l *layout) colorChannel(name string, component int) outChannel {
	kind := codec.Float
	if l.img.Samples == raster.RGBAHalf {
		kind = codec.Half
	}
	return outChannel{Channel: codec.Channel{Name: name, Type: kind, Sampling: everyPixel}, component: component}
}

// colorLayout is for a file that holds only the result.
func colorLayout(img *raster.Raster, o Options) *layout {
	l := &layout{img: img, display: image.Rectangle{Max: img.Size}}
	p, names := outPart{attributes: attributes{}, data: l.display, method: o.Compression.method(codec.ZIP)}, "RGBA"
	if k := o.Kept; k != nil {
		broken := k.brokenBonds(o.Primaries)
		if k.display.Min != l.display.Min {
			broken = append(broken, toPlaces)
		}
		p.attributes, p.method = k.home.attributes.without(broken), o.Compression.method(k.home.method)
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
func keptLayout(img *raster.Raster, o Options) (*layout, error) {
	k := o.Kept
	size := k.display.Size()
	if len(k.moves) > 0 {
		size = k.moves[len(k.moves)-1].Size
	}
	if size != img.Size || img.Samples == raster.GrayFloat {
		return nil, fmt.Errorf("the other channels can be kept only beside a %dx%d result in RGBA", size.X, size.Y)
	}
	l := &layout{img: img, display: image.Rectangle{Max: size}.Add(k.display.Min), multipart: k.multipart}
	broken, turned := k.brokenBonds(o.Primaries), k.turnedMotion()
	for _, kept := range k.parts {
		p := outPart{attributes: kept.attributes.without(broken), data: kept.data, method: o.Compression.method(kept.method)}
		if len(k.moves) == 0 {
			l.leave(&p, kept)
		} else if err := l.move(&p, kept, k, turned); err != nil {
			return nil, err
		}
		l.parts = append(l.parts, p)
	}
	if err := l.addColor(k); err != nil {
		return nil, err
	}
	// A part may have held nothing but a luminance or a chroma, or be one that cannot move.
	l.parts = slices.DeleteFunc(l.parts, func(p outPart) bool { return p.channels == nil && p.verbatim == nil })
	for i := range l.parts {
		// The format has no empty window.
		if p := &l.parts[i]; p.data.Empty() {
			p.data = image.Rectangle{l.display.Min, l.display.Min.Add(everyPixel)}
		}
	}
	return l, nil
}

// leave gives a part its other channels as they were.
func (l *layout) leave(p *outPart, kept keptPart) {
	for _, samples := range kept.planes {
		p.channels = append(p.channels, outChannel{Channel: samples.Channel, plane: samples})
	}
	if kept.verbatim != nil {
		p.verbatim, p.deep = kept.verbatim, kept.deep
		maps.Copy(p.attributes, kept.storage)
	} else if kept.planes == nil {
		p.data = p.data.Intersect(l.display) // the colour has no overscan left
	}
}

// move gives a part its other channels where the moves have taken them.
func (l *layout) move(p *outPart, kept keptPart, k *Kept, turned map[*plane]*plane) (err error) {
	full := k.display.In(kept.data)
	if l.remap == nil && (kept.planes != nil || !full) {
		if l.remap, err = newRemap(k.display, l.display, k.moves); err != nil {
			return err
		}
	}
	p.data = l.display
	if !full {
		p.data = l.remap.window(kept.data)
	}
	for _, samples := range kept.planes {
		// The cells of a subsampled channel need not land on whole cells, so each pixel gets its own sample.
		c := outChannel{Channel: samples.Channel, plane: cmp.Or(turned[samples], samples)}
		c.Sampling = everyPixel
		p.channels = append(p.channels, c)
	}
	return nil
}

// addColor puts each component of the result in its part.
func (l *layout) addColor(k *Kept) error {
	gray := k.luminance && isGray(l.img)
	for component, place := range k.color {
		switch {
		case gray && component == 0:
			place.name = place.name[:len(place.name)-1] + "Y"
		case gray && component != raster.Alpha, place.added && component == raster.Alpha && l.img.Opaque:
			continue
		}
		p := &l.parts[place.part]
		optional := place.added && component != raster.Alpha
		var used image.Rectangle
		if optional || !l.display.In(p.data) {
			used = usedArea(l.img, component).Add(l.display.Min)
		}
		if optional && used.Empty() {
			continue
		}
		p.channels = append(p.channels, l.colorChannel(place.name, component))
		if err := p.cover(used, k.parts[place.part].data, l.img.Size); err != nil {
			return err
		}
	}
	return nil
}

var errWindowTooLarge = errors.New("a data window would have to grow past the limits")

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
		return errWindowTooLarge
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
