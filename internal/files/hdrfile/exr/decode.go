// Package exr reads and writes OpenEXR files. Package hdrfile is its only user,
// and documents the fields of Request, Picture and Options.
package exr

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr/codec"
	"github.com/vkfx/vkfx/internal/files/hdrfile/fault"
	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
	"github.com/vkfx/vkfx/internal/pixel"
)

var le = binary.LittleEndian

// Request says what to decode.
type Request struct {
	MaxSide        int
	Layer          string
	Color          bool
	Depth          bool
	Channel        string
	Motion         bool
	Keep           bool
	KeepAttributes bool
	KeepChannels   bool
}

// Picture is a decoded file. Its rasters are the display window.
type Picture struct {
	Primaries   pixel.Primaries // zero if they are Rec. 709's
	Color, Data *raster.Raster
	Motion      *raster.Raster
	MotionUp    bool
	Channels    []string
	Aspect      float32
	Timing      Timing
	Kept        *Kept
	Warnings    []string
}

// Decode reads a file of size bytes that starts with Magic. If it is cut off,
// the error matches io.EOF or io.ErrUnexpectedEOF.
func Decode(r io.ReaderAt, size int64, q Request) (*Picture, error) {
	q.Keep = q.Color && (q.Keep || q.KeepAttributes || q.KeepChannels)
	q.KeepChannels = q.KeepChannels && q.Keep
	picture, err := decode(r, size, q)
	if err == nil || !q.KeepChannels {
		return picture, err
	}
	// A fault in another part, or a limit that only the other channels pass, leaves the colour good.
	q.KeepChannels = false
	picture, colorErr := decode(r, size, q)
	if colorErr != nil {
		return nil, colorErr
	}
	picture.Kept.unreadable = err
	return picture, nil
}

func decode(r io.ReaderAt, size int64, q Request) (*Picture, error) {
	f, err := readHeaders(io.NewSectionReader(r, 0, size), q.MaxSide, q.Color)
	if err != nil {
		return nil, err
	}
	sel, err := selectChannels(f.channels, q)
	if err != nil {
		return nil, err
	}
	aspect := raster.ValidAspect(f.first.attributes["pixelAspectRatio"].float(0))
	picture := &Picture{Channels: channelNames(f.channels), Aspect: aspect, Timing: f.timing(), Warnings: sel.warnings}
	if !q.Color && sel.data == nil && sel.motion[0] == nil {
		return picture, nil
	}
	pixels, err := f.plan(&sel, q.KeepChannels)
	if err != nil {
		return nil, err
	}
	if q.Color {
		picture.Color = raster.New(f.display.Size(), colorSamples(sel.color()))
	}
	if sel.data != nil {
		picture.Data = raster.New(f.display.Size(), raster.GrayFloat)
	}
	if sel.motion[0] != nil {
		picture.Motion, picture.MotionUp = raster.New(f.display.Size(), raster.RGBAFloat), sel.motionUp
	}
	if err := pixels.read(routesOf(&sel, picture)); err != nil {
		return nil, err
	}
	if q.Color {
		picture.finishColor(pixels, &sel)
	}
	if q.Keep {
		picture.Kept, err = pixels.keep(&sel, q, picture.Primaries)
	}
	return picture, err
}

func colorSamples(channels []*channel) raster.Samples {
	if slices.ContainsFunc(channels, func(c *channel) bool { return c.Type != codec.Half }) {
		return raster.RGBAFloat
	}
	return raster.RGBAHalf
}

func routesOf(sel *selection, p *Picture) (routes []route) {
	for component, c := range sel.rgba {
		if c != nil && (!sel.hasChroma() || component == raster.Alpha) {
			routes = append(routes, route{c, p.Color, component})
		}
	}
	if sel.data != nil {
		routes = append(routes, route{sel.data, p.Data, 0})
	}
	for component, c := range sel.motion {
		if c != nil {
			routes = append(routes, route{c, p.Motion, component})
		}
	}
	return routes
}

func (p *Picture) finishColor(r *reading, sel *selection) {
	primaries := r.primariesOf(sel.color()[0].part)
	if named := primaries.named(); !pixel.Usable(named) {
		p.Warnings = append(p.Warnings, "its chromaticities span no colours, so Rec. 709's primaries are assumed")
	} else if named != pixel.Rec709 {
		p.Primaries = named
	}
	if sel.hasChroma() {
		fromChroma(p.Color, r.display, r.planes[sel.rgba[0]], r.planes[sel.ry], r.planes[sel.by], primaries.luminance())
	}
	if sel.rgba[raster.Alpha] != nil {
		p.Color.Opaque = p.Color.EveryAlphaIsOne()
	} else {
		p.Color.FillAlpha()
	}
}

func damaged(why string) error {
	return fault.Damaged("EXR", why)
}
