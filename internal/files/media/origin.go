package media

import (
	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// An Origin is an input's metadata, which travels with the picture to the file that is written.
// Of its ColorTags only a PNG's are kept.
type Origin struct {
	codec.Metadata
	Rate Ratio // frames a second, or zero unless an EXR states it

	format imagefile.Format // empty unless the input is a still
	stored pixel.Layout     // before any override
}

// isFloatTIFF reports whether the input is a TIFF of floats, which stays one.
func (o Origin) isFloatTIFF() bool { return o.format == imagefile.TIFF && IsFloat(o.stored) }

// originOf is that of frames whose only metadata is their pixel aspect ratio.
func originOf(aspect Ratio) Origin {
	resolution := metadata.Stated(float64(aspect.Den), float64(aspect.Num), metadata.NoUnit)
	return Origin{Metadata: codec.Metadata{Resolution: resolution}}
}

// aspect is a pixel's width over its height, and unknown if it is square.
func (o Origin) aspect() Ratio {
	if !o.Resolution.Known() || o.Resolution.X == o.Resolution.Y {
		return Ratio{}
	}
	return RatioNear(o.Resolution.Y / o.Resolution.X)
}

// withAspectOf returns the origin with a resolution that gives l's pixel aspect ratio.
func (o Origin) withAspectOf(l pixel.Layout) Origin {
	if now := (Info{Aspect: o.aspect()}).AspectOf(l); now != o.aspect() && o.Resolution.Unit == metadata.NoUnit {
		o.Resolution = originOf(now).Resolution
	} else if now != o.aspect() && now.Known() {
		o.Resolution.X = o.Resolution.Y / now.Value()
	}
	return o
}

// Info describes the still as a stream.
func (s Still) Info() Info {
	return Info{Layout: s.Layout, Aspect: s.aspect(), Origin: s.Origin, Still: true}
}

// Follow takes an EXR's other channels through the moves (crops, flips, resizes) that its colour went through.
// It returns the origin to write the result with, and a warning for each thing that it will lack.
func (s Stills) Follow(o Origin, result pixel.Layout, moves []pixel.Move) (_ Origin, warnings []string) {
	if o.Passthrough == nil {
		return o, nil
	}
	o.Passthrough = o.Passthrough.Moved(moves)
	// An override converts nothing: it states the primaries that every layer already has.
	converted := pixel.PrimariesOf(result) != pixel.PrimariesOf(s.Override.Apply(o.stored))
	return o, o.Passthrough.Losses(converted)
}

// HasOtherColor reports whether an EXR that is written with o gets colour layers that no effect has seen.
func (o Origin) HasOtherColor() bool { return o.Passthrough != nil && o.Passthrough.HasColorLayers() }
