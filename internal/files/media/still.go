package media

import (
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/hdrfile"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/passes"
)

// A Still is one picture.
type Still struct {
	compute.Frame
	Origin
	Passes compute.Frames // a render's own depth and motion, by the names of their inputs
}

// Frames returns the picture and its passes as a graph's inputs.
func (s Still) Frames() compute.Frames {
	frames := compute.Frames{compute.Color: s.Frame}
	maps.Copy(frames, s.Passes)
	return frames
}

// Passes say something of each pass that a render may have.
type Passes struct{ Depth, Motion bool }

var allPasses = Passes{true, true}

// Stills reads and writes image files. It is safe for concurrent use if Warn is.
type Stills struct {
	MaxSide   int
	Layer     string // of an EXR
	Skip      Passes // whether it is left unread
	KeepAlpha bool   // whether floats are written with the alpha that they came with, even if straight
	Warn      func(message string)

	KeepMetadata, KeepChannels bool
	Mixed                      bool // whether other pictures, such as overlays, meet those that are read

	Quality     int    // of a JPEG or a WebP; 0 leaves it to the input and the format
	Bits        int    // of a sample; 0 leaves them to the input
	Compression string // by the format's own name for it, in lower case

	Override ColorOverride // which its user applies to what is read
	Delivery

	toProfile bool // whether what is read will be written as integers with its profile
	toEXR     bool // whether what is read will be written as an EXR, which has room for other channels
	channel   string
	role      string // the name of the further input that is read
}

// Further returns what reads a further input, and that input's path without any
// #CHANNEL. For colour and motion, what follows the # is a layer.
func (s Stills) Further(name, path string) (_ Stills, file string) {
	s.Layer, s.Skip, s.role, file = "", allPasses, name, path
	s.KeepMetadata, s.KeepChannels, s.toProfile = false, false, false
	if at := strings.LastIndex(path, "#"); at > 0 && IsStillName(path[:at]) && !Exists(path) {
		file, s.channel = path[:at], path[at+1:]
	}
	return s, file
}

// Read reads a file. Data, such as depth, is not colour-managed.
func (s Stills) Read(path string, data bool) (Still, error) {
	file, err := os.Open(path)
	if err != nil {
		return Still{}, Named(path, err)
	}
	defer file.Close()
	return s.Decode(path, file, data)
}

// ErrNoStill says that a file's content is in no format of a still.
var ErrNoStill = errors.New("not a PNG, JPEG, TIFF, BMP, WebP, GIF, HEIC, AVIF, EXR, Radiance or PFM image")

// Decode is Read for what is already open.
func (s Stills) Decode(name string, r io.ReadSeeker, data bool) (Still, error) {
	head := make([]byte, 16)
	n, _ := io.ReadFull(r, head) // the decoder meets any failure again
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return Still{}, Named(name, err)
	}
	if format, ok := hdrfile.Sniff(head[:n]); ok {
		return s.decodeHDR(name, r, format, data)
	}
	picture, err := imagefile.Decode(r, imagefile.Request{
		MaxSide: s.MaxSide, Data: data, KeepMetadata: s.KeepMetadata, KeepLookUpTable: s.toProfile && !s.Mixed,
		Overridden: s.role == "" && (s.Override.Transfer != compute.ByFormat || s.Override.Primaries != compute.Primaries{}),
	})
	switch {
	case errors.Is(err, imagefile.ErrUnknownFormat):
		return Still{}, Named(name, ErrNoStill)
	case err != nil:
		return Still{}, Named(name, err)
	case s.Layer != "" || s.channel != "" && (!data || s.role == passes.MotionInput):
		return Still{}, fmt.Errorf("%s: only an EXR has layers", name)
	}
	s.warn(name, picture.Warnings)
	still := stillOf(picture)
	if s.channel != "" {
		channel := slices.Index([]string{"R", "G", "B", "A"}, strings.ToUpper(s.channel))
		if channel < 0 {
			return Still{}, fmt.Errorf("%s has the channels R, G, B and A, but no %q", name, s.channel)
		}
		// Data is read from red.
		pix := still.Planes[0].Pix
		for at, sample := 0, len(pix)/(4*still.Size.X*still.Size.Y); at < len(pix); at += 4 * sample {
			copy(pix[at:at+sample], pix[at+channel*sample:])
		}
	}
	if s.role == passes.MotionInput && !still.FloatTIFF {
		s.warn(name, []string{"whole numbers are read as 0 to 1, so this motion is a pixel at the most: use EXR, PFM or a TIFF of floats"})
	} else if s.role != passes.MotionInput && still.FloatTIFF && data {
		still.Frame = redOf(still.Frame)
	}
	return still, nil
}

func stillOf(picture *imagefile.Picture) Still {
	still := Still{Origin: Origin{
		Gray: picture.Gray, FloatTIFF: picture.Floats != nil, Mastering: picture.Mastering,
		profile: picture.Profile, widened: picture.Widened, coding: picture.Coding,
		resolution: picture.Resolution, blocks: picture.Blocks,
	}}
	still.Frame = frameOfPicture(picture)
	if picture.Format == imagefile.PNG {
		still.codes = picture.Codes
	}
	still.Layout = pixel.WithColor(still.Layout, picture.Color)
	if still.Transfer == compute.PQ {
		still.Nits.Peak = still.Mastering.Peak()
	}
	still.stored = still.Layout
	still.PixelAspect = still.aspect().pixels()
	return still
}

func frameOfPicture(picture *imagefile.Picture) compute.Frame {
	img, hasEightBits := picture.Image.(*image.NRGBA)
	switch {
	case picture.Floats != nil:
		return frameOfTIFF(picture.Floats)
	case hasEightBits && picture.Opaque:
		// FrameOf would read every pixel again to find that out.
		l := compute.Layout{Size: img.Rect.Size(), Format: compute.RGBA8, Alpha: compute.Opaque}
		return compute.Frame{Layout: l, Planes: [3]compute.Plane{{Pix: img.Pix, Stride: img.Stride}}}
	}
	return compute.FrameOf(picture.Image)
}

func (s Stills) warn(name string, warnings []string) {
	for _, warning := range warnings {
		s.Warn(fmt.Sprintf("warning: %s: %s", name, warning))
	}
}
