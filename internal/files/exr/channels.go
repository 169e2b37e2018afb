package exr

import (
	"bytes"
	"image"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
)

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
