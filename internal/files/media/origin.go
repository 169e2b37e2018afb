package media

import (
	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/hdrfile"
	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/metadata"
)

// An Origin is what a file says beside its pixels. It travels with the picture to the
// file that is written.
type Origin struct {
	Gray      bool // whether the file is grey, and so is saved as grey while it stays so
	FloatTIFF bool // whether it is a TIFF of floats, which stays one

	Mastering metadata.Mastering

	// Rate and Timecode place a rendered frame in its shot. Each is zero unless the file states it.
	// A timecode is HH:MM:SS:FF, with a semicolon before FF if it is drop-frame.
	Rate     Ratio
	Timecode string

	stored     compute.Layout // before any override
	codes      metadata.Color // a PNG's, which stay with it
	profile    *iccprofile.Profile
	widened    bool // whether the frame has 16 bits, though the file has 8
	coding     imagefile.Coding
	resolution metadata.Resolution
	blocks     metadata.Blocks
	kept       *hdrfile.Kept
	radiance   bool    // whether the file is Radiance's
	exposure   float64 // such a file's, or 0
}

// originOf is that of frames which say nothing but their pixels' shape.
func originOf(aspect Ratio) Origin {
	return Origin{resolution: metadata.Stated(float64(aspect.Den), float64(aspect.Num), metadata.NoUnit)}
}

// aspect is a pixel's width over its height, and unknown if it is square.
func (o Origin) aspect() Ratio {
	if !o.resolution.Known() || o.resolution.X == o.resolution.Y {
		return Ratio{}
	}
	return RatioNear(o.resolution.Y / o.resolution.X)
}

// at returns the origin of the picture once its pixels have the shape that l says.
func (o Origin) at(l compute.Layout) Origin {
	if now := (Info{Aspect: o.aspect()}).AspectOf(l); now != o.aspect() && o.resolution.Unit == metadata.NoUnit {
		o.resolution = originOf(now).resolution
	} else if now != o.aspect() && now.Known() {
		o.resolution.X = o.resolution.Y / now.Value()
	}
	return o
}

// Info describes the still as a stream.
func (s Still) Info() Info {
	return Info{Layout: s.Layout, Aspect: s.aspect(), Origin: s.Origin, Still: true}
}
