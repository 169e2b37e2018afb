package exr

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

// passthrough implements [codec.Passthrough].
type passthrough struct {
	display   image.Rectangle
	primaries pixel.Primaries // zero if they are Rec. 709's
	moves     []pixel.Move    // that the colour has been through since

	// colorPart is the colour's part without its other channels, for a file of colour alone.
	colorPart keptPart

	// These are for a file with every channel.
	parts       []keptPart
	multipart   bool
	color       [4]colorSlot
	luminance   bool // the colour was Y alone
	colorLayers bool // there are other layers of colour
	motion      []vector

	unreadable error // why the other channels are missing, though they were asked for
}

type keptPart struct {
	*part
	wanted attributes // those that the request keeps
	planes []*plane
	// A part that is deep, or in an unknown compression, can only be copied as it is stored.
	verbatim [][]byte
}

// colorSlot is where one component of the result goes.
type colorSlot struct {
	part int
	name string
	// One that the file lacked is added only if the result has something in it.
	added bool
}

func (k *passthrough) HasChannels() bool    { return k.parts != nil }
func (k *passthrough) HasColorLayers() bool { return k.colorLayers }

func (k *passthrough) Moved(moves []pixel.Move) codec.Passthrough {
	moved := *k
	moved.moves = moves
	return &moved
}

func (r *readPlan) keep(sel *selection, q codec.Request, primaries pixel.Primaries) (*passthrough, error) {
	color := sel.color()
	k := &passthrough{display: r.display, primaries: primaries, multipart: r.multipart}
	k.colorPart = keptPart{part: color[0].part, wanted: color[0].part.attributes.wantedBy(q)}
	if !q.KeepChannels {
		// Writers put what holds for the whole file in its first part.
		own := k.colorPart.wanted
		k.colorPart.wanted = r.first.attributes.wantedBy(q)
		maps.Copy(k.colorPart.wanted, own)
		return k, nil
	}
	k.color, k.luminance = colorSlots(sel), sel.isLuminance() && !sel.hasChroma()
	for _, p := range r.file.parts {
		kept := keptPart{part: p, wanted: p.attributes.wantedBy(q)}
		if p.isVerbatim() {
			var err error
			kept.verbatim, err = r.verbatimChunks(p)
			if err != nil {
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

// colorSlots turns a luminance into R, G and B, in case the result is not grey.
func colorSlots(sel *selection) (slots [4]colorSlot) {
	first := sel.color()[0]
	prefix := strings.TrimSuffix(first.Name, baseName(first.Name))
	for i, c := range sel.rgba {
		if c == nil || sel.isLuminance() && i != alpha {
			slots[i] = colorSlot{first.part.number, prefix + "RGBA"[i:i+1], c == nil}
		} else {
			slots[i] = colorSlot{c.part.number, c.Name, false}
		}
	}
	return slots
}

// changes lists the dependencies that have changed for a result in some primaries.
func (k *passthrough) changes(primaries pixel.Primaries) (changed []dependency) {
	if len(k.moves) > 0 {
		changed = append(changed, onPositions)
	}
	if !onlyResizes(k.display.Size(), k.moves) {
		changed = append(changed, onView)
	}
	if resolved(primaries) != resolved(k.primaries) {
		changed = append(changed, onPrimaries)
	}
	return changed
}

func (k *passthrough) Losses(converted bool) (warnings []string) {
	moved := len(k.moves) > 0
	overscan, mipmaps := !k.colorPart.data.In(k.display), k.colorPart.isMipmapped()
	var dropped []string
	for _, p := range k.parts {
		switch {
		case p.verbatim == nil:
			overscan = overscan || moved && !p.data.In(k.display)
			mipmaps = mipmaps || p.isMipmapped()
		case moved:
			dropped = append(dropped, p.layerName())
		}
	}
	if overscan {
		warnings = append(warnings, "the picture is the display window, so the overscan outside it is dropped")
	}
	if mipmaps {
		warnings = append(warnings, "only the full size is written, so the smaller mipmap levels are dropped")
	}
	if dropped != nil {
		warnings = append(warnings, "parts that are deep or in an unknown compression can't move with the picture, "+
			"so these are dropped: "+codec.List(dropped))
	}
	if k.unreadable != nil {
		warnings = append(warnings, fmt.Sprintf("the other channels can't be read, so they are dropped: %v", k.unreadable))
	}
	if converted && k.colorLayers {
		warnings = append(warnings, "the other colour layers are not converted, so they lose their chromaticities")
	}
	return warnings
}
