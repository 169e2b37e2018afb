package exr

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
	"github.com/vkfx/vkfx/internal/pixel"
)

// layout is the parts and channels of a file to write.
type layout struct {
	*codec.Output
	display   image.Rectangle // where the frame is
	multipart bool
	parts     []outPart
	remap     *remap // nil if the kept planes stay where they were
}

type outPart struct {
	attributes attributes // its own copy
	data       image.Rectangle
	method     compress.Method
	channels   []outChannel
	verbatim   [][]byte
	deep       bool
}

// outChannel comes from a kept plane or, if that is nil, a component of the result.
type outChannel struct {
	compress.Channel
	plane     *plane
	component int
}

func newLayout(o *codec.Output) (*layout, error) {
	k, _ := o.Passthrough.(*passthrough)
	if k == nil || !k.HasChannels() {
		return colorLayout(o, k), nil
	}
	l, err := keptLayout(o, k)
	if errors.Is(err, errWindowTooLarge) && len(k.moves) == 0 {
		// Moving the planes, even to where they are, crops them to the display window.
		cropped := *k
		cropped.moves = []pixel.Move{pixel.Stretch(o.Size, o.Size)}
		return keptLayout(o, &cropped)
	}
	return l, err
}

func (l *layout) colorChannel(name string, component int) outChannel {
	c := compress.Channel{Name: name, Type: sampleType(l.Format), Sampling: fullSampling}
	return outChannel{Channel: c, component: component}
}

// colorLayout is for a file that holds only the result. k may be nil.
func colorLayout(o *codec.Output, k *passthrough) *layout {
	l := &layout{Output: o, display: image.Rectangle{Max: o.Size}}
	p := outPart{attributes: attributes{}, data: l.display, method: methodFor(o.Compression, compress.ZIP)}
	if k != nil {
		changed := k.changes(o.Primaries)
		if k.display.Min != l.display.Min {
			changed = append(changed, onPositions)
		}
		p.attributes, p.method = k.colorPart.wanted.without(changed), methodFor(o.Compression, k.colorPart.method)
	}
	names := [...]string{1: "Y", 3: "RGB", 4: "RGBA"}[o.Channels]
	for i := range names {
		p.channels = append(p.channels, l.colorChannel(names[i:i+1], i))
	}
	l.parts = []outPart{p}
	return l
}

// keptLayout puts the result in place of a file's colour.
func keptLayout(o *codec.Output, k *passthrough) (*layout, error) {
	size := k.display.Size()
	if len(k.moves) > 0 {
		size = k.moves[len(k.moves)-1].Size
	}
	if size != o.Size || o.Format == pixel.Gray32F {
		return nil, fmt.Errorf("the other channels can be kept only beside a %dx%d result in RGBA", size.X, size.Y)
	}
	l := &layout{Output: o, display: image.Rectangle{Max: size}.Add(k.display.Min), multipart: k.multipart}
	changed, rotated := k.changes(o.Primaries), k.rotatedMotion()
	for _, kept := range k.parts {
		p := outPart{attributes: kept.wanted.without(changed), data: kept.data}
		p.method = methodFor(o.Compression, kept.method)
		if len(k.moves) == 0 {
			l.leave(&p, kept)
		} else {
			l.move(&p, kept, k, rotated)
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
			p.data = image.Rectangle{l.display.Min, l.display.Min.Add(fullSampling)}
		}
	}
	return l, nil
}

// storageAttributes say how to read a verbatim part's chunks.
var storageAttributes = []string{
	"channels", "compression", "type", "version", "tiles", "maxSamplesPerPixel", "deepImageState",
}

// leave gives a part its other channels as they were.
func (l *layout) leave(p *outPart, kept keptPart) {
	for _, samples := range kept.planes {
		p.channels = append(p.channels, outChannel{Channel: samples.Channel, plane: samples})
	}
	if kept.verbatim != nil {
		p.verbatim, p.deep = kept.verbatim, kept.deep
		for _, name := range storageAttributes {
			if a, ok := kept.attributes[name]; ok {
				p.attributes[name] = a
			}
		}
	} else if kept.planes == nil {
		p.data = p.data.Intersect(l.display) // the colour has no overscan left
	}
}

// move gives a part its other channels where the moves have taken them.
func (l *layout) move(p *outPart, kept keptPart, k *passthrough, rotated map[*plane]*plane) {
	full := k.display.In(kept.data)
	if l.remap == nil && (kept.planes != nil || !full) {
		l.remap = newRemap(k.display, l.display, k.moves)
	}
	p.data = l.display
	if !full {
		p.data = l.remap.window(kept.data)
	}
	for _, samples := range kept.planes {
		// The cells of a subsampled channel need not land on whole cells, so each pixel gets its own sample.
		c := outChannel{Channel: samples.Channel, plane: cmp.Or(rotated[samples], samples)}
		c.Sampling = fullSampling
		p.channels = append(p.channels, c)
	}
}

// addColor puts each component of the result in its part.
func (l *layout) addColor(k *passthrough) error {
	gray := k.luminance && codec.IsGray(l.Frame)
	for component, slot := range k.color {
		switch {
		case gray && component == 0:
			slot.name = slot.name[:len(slot.name)-1] + "Y"
		case gray && component != alpha, slot.added && component == alpha && l.Channels < 4:
			continue
		}
		p := &l.parts[slot.part]
		optional := slot.added && component != alpha
		var used image.Rectangle
		if optional || !l.display.In(p.data) {
			used = usedArea(l.Frame, component).Add(l.display.Min)
		}
		if optional && used.Empty() {
			continue
		}
		p.channels = append(p.channels, l.colorChannel(slot.name, component))
		if err := p.cover(used, k.parts[slot.part].data, l.Size); err != nil {
			return err
		}
	}
	return nil
}

var errWindowTooLarge = errors.New("a data window would have to grow past the limits")

// cover grows the data window, of which old is the input's, where an effect has
// spread the colour past it. The window stays on the grid of every channel.
func (p *outPart) cover(used, old image.Rectangle, size image.Point) error {
	if used.In(p.data) {
		return nil
	}
	cell := compress.Channel{Sampling: fullSampling}
	for _, c := range p.channels {
		cell.Sampling = image.Pt(lcm(cell.Sampling.X, c.Sampling.X), lcm(cell.Sampling.Y, c.Sampling.Y))
	}
	// Grid rounds up, so the near corner is first moved back by almost a cell.
	used.Min = used.Min.Sub(cell.Sampling).Add(fullSampling)
	cells, step := cell.Grid(used), cell.Sampling
	p.data = p.data.Union(image.Rect(cells.Min.X*step.X, cells.Min.Y*step.Y, cells.Max.X*step.X, cells.Max.Y*step.Y))
	grown, backed := p.data.Size(), codec.Area(old.Size())+codec.Area(size)
	if max(grown.X, grown.Y) > pixel.MaxSide || codec.OutOfProportion(codec.Area(grown), backed) {
		return errWindowTooLarge
	}
	return nil
}

// lcm is the least common multiple.
func lcm(a, b int) int {
	divisor := a
	for rest := b; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	return a / divisor * b
}

// usedArea bounds the pixels in which a component has any bit set.
func usedArea(img pixel.Frame, component int) image.Rectangle {
	size, step, stride := sampleType(img.Format).Bytes(), codec.PixelBytes(img), img.Planes[0].Stride
	pix, zero := codec.Pix(img)[component*size:], make([]byte, size)
	return boundsOf(image.Rectangle{Max: img.Size}, func(x, y int) bool {
		return !bytes.HasPrefix(pix[y*stride+x*step:], zero)
	})
}
