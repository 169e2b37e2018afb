// Package exr reads and writes OpenEXR files. It converts no colours, and leaves alpha premultiplied.
// Like Radiance and PFM, it is tested through package imagefile.
package exr

import (
	"encoding/binary"
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
	"github.com/vkfx/vkfx/internal/pixel"
)

var le = binary.LittleEndian

// alpha is its place in a pixel, after red, green and blue.
const alpha = 3

// Decode reads a file that starts with Magic. The colour is RGBA16F if all its channels are half, and else RGBA32F.
func Decode(src *codec.Source) (*codec.Picture, error) {
	q := src.Request
	q.Passthrough = q.Passthrough && q.Color
	q.KeepChannels = q.KeepChannels && q.Passthrough
	picture, err := decode(src, q, nil)
	if err == nil || !q.KeepChannels {
		return picture, err
	}
	// Damage in another part, or a limit that only the other channels exceed, leaves the colour readable.
	q.KeepChannels = false
	return decode(src, q, err)
}

// decode is told why the other channels were given up, if they were.
func decode(src *codec.Source, q codec.Request, unreadable error) (*codec.Picture, error) {
	f, err := readHeaders(src, q.Color)
	if err != nil {
		return nil, err
	}
	sel, err := selectChannels(f.channels, q)
	if err != nil {
		return nil, err
	}
	p := &codec.Picture{ChannelNames: channelNames(f.channels), Warnings: sel.Warnings}
	p.FrameRate, p.Timecode = f.timing()
	if !q.Color && sel.data == nil && sel.motion[0] == nil {
		return p, nil
	}
	plan, err := f.plan(&sel, q.KeepChannels)
	if err != nil {
		return nil, err
	}
	if err := plan.read(sel.allocate(p, f.display.Size())); err != nil {
		return nil, err
	}
	if q.Color {
		plan.finishColor(p, &sel)
	}
	if q.Passthrough {
		kept, err := plan.keep(&sel, q, p.Primaries)
		if err != nil {
			return nil, err
		}
		p.Passthrough, kept.unreadable = kept, unreadable
	}
	return p, nil
}

// allocate gives a picture the frames that are selected, and returns which channel fills each component.
func (s *selection) allocate(p *codec.Picture, size image.Point) (routes []route) {
	if color := s.color(); len(color) > 0 {
		format := pixel.RGBA16F
		if slices.ContainsFunc(color, func(c *channel) bool { return c.Type != compress.Half }) {
			format = pixel.RGBA32F
		}
		p.Frame = codec.NewFrame(size, format, pixel.Opaque)
	}
	for component, c := range s.rgba {
		if c != nil && (!s.hasChroma() || component == alpha) {
			routes = append(routes, route{c, &p.Frame, component})
		}
	}
	if s.data != nil {
		p.Data = codec.NewFrame(size, pixel.Gray32F, pixel.Opaque)
		routes = append(routes, route{s.data, &p.Data, 0})
	}
	if s.motion[0] != nil {
		p.Motion = codec.NewFrame(size, pixel.RGBA32F, pixel.Opaque)
		routes = append(routes, route{s.motion[0], &p.Motion, 0}, route{s.motion[1], &p.Motion, 1})
	}
	if s.motionUp {
		p.Motion.MotionScale = [2]float32{1, -1}
	}
	return routes
}

func (r *readPlan) finishColor(p *codec.Picture, sel *selection) {
	p.PixelAspect = codec.ValidAspect(r.first.attributes["pixelAspectRatio"].float(0))
	stated := r.primariesOf(sel.color()[0].part)
	if primaries := resolved(stated); !pixel.Usable(primaries) {
		p.Warn("its chromaticities span no colours, so Rec. 709's primaries are assumed")
	} else if primaries != pixel.Rec709 {
		p.Primaries = primaries
	}
	if sel.hasChroma() {
		fromChroma(p.Frame, r.display, r.planes[sel.rgba[0]], r.planes[sel.ry], r.planes[sel.by], lumaWeights(stated))
	}
	if sel.rgba[alpha] == nil {
		codec.FillAlpha(p.Frame)
	} else if !codec.IsOpaque(p.Frame) {
		p.Alpha = pixel.Premultiplied
	}
}

func damaged(why string, args ...any) error { return codec.Damaged("EXR", why, args...) }
