package media

import (
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/hdrfile"
	"github.com/vkfx/vkfx/internal/files/metadata"
)

// An Origin is what a file says beside its pixels. It travels with the picture to the
// file that is written.
type Origin struct {
	Gray      bool // whether the file is grey, and so is saved as grey while it stays so
	FloatTIFF bool // whether it is a TIFF of floats, which stays one

	Mastering metadata.Mastering

	stored     compute.Layout // before any override
	color      metadata.Color // a PNG's, which stays with it
	size       image.Point    // that resolution holds for
	resolution metadata.Resolution
	blocks     metadata.Blocks
	kept       *hdrfile.Kept
}

// originOf is that of frames which say nothing but their pixels' shape.
func originOf(size image.Point, aspect Ratio) Origin {
	return Origin{size: size, resolution: metadata.Stated(float64(aspect.Den), float64(aspect.Num), metadata.NoUnit)}
}

// aspect is a pixel's width over its height, and unknown if it is square.
func (o Origin) aspect() Ratio {
	if !o.resolution.Known() || o.resolution.X == o.resolution.Y {
		return Ratio{}
	}
	return RatioNear(o.resolution.Y / o.resolution.X)
}

// at returns the origin of the picture once it has been resized. See [Info.AspectAt].
func (o Origin) at(size image.Point) Origin {
	if now := stretched(o.aspect(), o.size, size); now != o.aspect() && o.resolution.Unit == metadata.NoUnit {
		o.resolution = originOf(size, now).resolution
	} else if now != o.aspect() && now.Known() {
		o.resolution.X = o.resolution.Y / now.Value()
	}
	o.size = size
	return o
}

// Info describes the still as a stream.
func (s Still) Info() Info {
	return Info{Layout: s.Layout, Aspect: s.aspect(), Origin: s.Origin, Still: true}
}
