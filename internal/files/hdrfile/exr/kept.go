package exr

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
)

// ErrResized means that kept channels met a result of another size.
var ErrResized = errors.New("the other channels can't be kept, since the size has changed")

// Kept is what a decoded file hands on to an encoded one. It never changes, so
// it may be used any number of times, at once too. Nil keeps nothing.
type Kept struct {
	display image.Rectangle
	// attributes is for a file of colour alone, and the rest for one with every channel.
	attributes attributes
	parts      []keptPart
	multipart  bool
	color      [4]colorPlace
	luminance  bool // the colour was Y alone
}

type keptPart struct {
	attributes attributes
	data       image.Rectangle
	planes     []*plane
	deepChunks [][]byte
}

// colorPlace is where one component of the result goes.
type colorPlace struct {
	part int
	name string
	// One that the file lacked is added only if the result has something in it.
	added bool
}

// HasChannels reports whether the request asked for the other channels.
func (k *Kept) HasChannels() bool {
	return k != nil && k.parts != nil
}

// CheckSize returns an error that matches ErrResized if the kept channels do
// not go with a result of that size.
func (k *Kept) CheckSize(size image.Point) error {
	if !k.HasChannels() || size == k.display.Size() {
		return nil
	}
	return fmt.Errorf("%w from %dx%d to %dx%d", ErrResized, k.display.Dx(), k.display.Dy(), size.X, size.Y)
}

func (r *reading) keep(sel *selection, q Request) (*Kept, error) {
	k, color := &Kept{display: r.display, multipart: r.multipart}, sel.color()
	wanted := func(b bond) bool {
		return q.KeepAttributes && (b == toNothing || b == toFraming) || q.KeepChannels && b == toChannels
	}
	if !q.KeepChannels {
		// Writers put what holds for the whole file in its first part.
		k.attributes = r.first.attributes.where(wanted)
		maps.Copy(k.attributes, color[0].part.attributes.where(wanted))
		return k, nil
	}
	k.color, k.luminance = colorPlaces(sel), sel.isLuminance() && !sel.hasChroma()
	for _, p := range r.file.parts {
		kept := keptPart{attributes: p.attributes.where(wanted), data: p.data}
		for _, c := range p.channels {
			if !p.deep && !slices.Contains(color, c) {
				kept.planes = append(kept.planes, r.planes[c])
			}
		}
		if p.deep {
			var err error
			if kept.deepChunks, err = r.deepChunks(p); err != nil {
				return nil, err
			}
			for _, name := range []string{"channels", "compression", "type", "version", "tiles", "maxSamplesPerPixel", "deepImageState"} {
				if a, ok := p.attributes[name]; ok {
					kept.attributes[name] = a
				}
			}
		}
		k.parts = append(k.parts, kept)
	}
	return k, nil
}

// colorPlaces turns a luminance into R, G and B, in case the result is not grey.
func colorPlaces(sel *selection) (places [4]colorPlace) {
	home := sel.color()[0]
	_, last := splitName(home.Name)
	prefix := home.Name[:len(home.Name)-len(last)]
	for i, c := range sel.rgba {
		if c == nil || sel.isLuminance() && i != raster.Alpha {
			places[i] = colorPlace{home.part.number, prefix + "RGBA"[i:i+1], c == nil}
		} else {
			places[i] = colorPlace{c.part.number, c.Name, false}
		}
	}
	return places
}
