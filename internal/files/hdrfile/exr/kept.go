package exr

import (
	"image"
	"maps"
	"slices"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr/codec"
	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Kept is what a decoded file hands on to an encoded one. It never changes, so
// it may be used any number of times, at once too. Nil keeps nothing.
type Kept struct {
	display   image.Rectangle
	primaries pixel.Primaries // zero if they are Rec. 709's
	moves     []Move          // that the colour has been through since

	// home is the colour's part without its other channels, for a file of colour alone.
	home keptPart

	// These are for a file with every channel.
	parts       []keptPart
	multipart   bool
	color       [4]colorPlace
	luminance   bool // the colour was Y alone
	colorLayers bool // there are other layers of colour
	motion      []vector

	unreadable error // why the other channels are missing, though they were asked for
}

type keptPart struct {
	name       string
	attributes attributes
	data       image.Rectangle
	method     codec.Method
	mipmapped  bool
	planes     []*plane

	// A part that is deep, or in an unknown compression, can only be copied as it is stored.
	verbatim [][]byte
	deep     bool
	storage  attributes // how to read those chunks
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

// HasColorLayers reports whether any of those channels are colour.
func (k *Kept) HasColorLayers() bool {
	return k != nil && k.colorLayers
}

// Moved returns what goes with the colour once that has been through some moves.
func (k *Kept) Moved(moves []Move) *Kept {
	moved := *k
	moved.moves = moves
	return &moved
}

func (r *reading) keep(sel *selection, q Request, primaries pixel.Primaries) (*Kept, error) {
	color := sel.color()
	k := &Kept{display: r.display, primaries: primaries, multipart: r.multipart, home: color[0].part.kept(q)}
	if !q.KeepChannels {
		// Writers put what holds for the whole file in its first part.
		own := k.home.attributes
		k.home.attributes = r.first.attributes.wantedBy(q)
		maps.Copy(k.home.attributes, own)
		return k, nil
	}
	k.color, k.luminance = colorPlaces(sel), sel.isLuminance() && !sel.hasChroma()
	for _, p := range r.file.parts {
		kept := p.kept(q)
		if p.isVerbatim() {
			var err error
			if kept.verbatim, err = r.verbatimChunks(p); err != nil {
				return nil, err
			}
		}
		for _, c := range p.channels {
			if !p.isVerbatim() && !slices.Contains(color, c) {
				kept.planes = append(kept.planes, r.planes[c])
			}
		}
		k.parts = append(k.parts, kept)
	}
	for _, l := range groupLayers(r.channels) {
		if slices.ContainsFunc(l.channels, func(c *channel) bool { return slices.Contains(color, c) }) {
			continue
		}
		k.colorLayers = k.colorLayers || l.hasColor()
		k.motion = append(k.motion, r.vectorsOf(l)...)
	}
	return k, nil
}

// kept describes a part, without any of its samples.
func (p *part) kept(q Request) keptPart {
	kept := keptPart{
		name: p.layerName(), attributes: p.attributes.wantedBy(q), data: p.data, method: p.method,
		mipmapped: p.isMipmapped(), deep: p.deep, storage: attributes{},
	}
	for _, name := range []string{"channels", "compression", "type", "version", "tiles", "maxSamplesPerPixel", "deepImageState"} {
		if a, ok := p.attributes[name]; ok {
			kept.storage[name] = a
		}
	}
	return kept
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

// brokenBonds lists what no longer holds for a result in some primaries.
func (k *Kept) brokenBonds(primaries pixel.Primaries) (broken []bond) {
	if len(k.moves) > 0 {
		broken = append(broken, toPlaces)
	}
	if !onlyResizes(k.display.Size(), k.moves) {
		broken = append(broken, toView)
	}
	if pixel.PrimariesOf(pixel.Layout{Primaries: primaries}) != pixel.PrimariesOf(pixel.Layout{Primaries: k.primaries}) {
		broken = append(broken, toPrimaries)
	}
	return broken
}
