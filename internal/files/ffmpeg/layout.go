package ffmpeg

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// tagsOf falls back on the container's tags. A joinable one has none, and what ffprobe
// says of it may be true of another part.
func (s *Source) tagsOf(d description) tags {
	t, outer := d.tags, s.video.tags
	t.Siting = outer.Siting
	if !s.probe.joinable() {
		for tag, value := range map[*string]string{&t.Range: outer.Range, &t.Matrix: outer.Matrix, &t.Primaries: outer.Primaries, &t.Transfer: outer.Transfer} {
			if *tag == "" && value != "unknown" && value != "reserved" {
				*tag = value
			}
		}
	}
	// ffmpeg's encoder marks every DNxHR frame as BT.709, and leaves the truth to the container.
	if s.video.Codec == "dnxhd" && outer.Matrix == "bt2020nc" {
		t.Matrix = outer.Matrix
	}
	return t
}

// layoutOf returns the layout and the pixels' aspect with which a frame is delivered.
func (s *Source) layoutOf(d description) (l pixel.Layout, aspect media.Ratio, err error) {
	l, aspect = s.delivery.layout, d.aspect
	l.Size, l.YUV.Fields = d.size, d.fields
	t := s.tagsOf(d)
	color, _ := t.color()
	l = pixel.WithColor(l, color)
	l.YUV.Matrix = s.options.Matrix
	if s.delivery.isYUV() {
		l.YUV.FullRange = t.Range == "pc" || t.Range != "tv" && (l.YUV.FullRange || strings.HasPrefix(d.pixelFormat, "yuvj"))
		l.YUV.Siting = pixel.Siting(max(slices.Index(sitingNames, t.Siting), 0))
		if s.options.FullRange != nil {
			l.YUV.FullRange = *s.options.FullRange
		}
		if l.YUV.Matrix == pixel.ByHeight {
			l.YUV.Matrix, err = t.matrix(l.Format)
		}
	} else {
		l.YUV.Matrix = cmp.Or(l.YUV.Matrix, matrices[t.Matrix]) // for the output
	}
	switch {
	case err != nil:
		err = media.Named(s.path, err)
	case s.turn.sideways:
		if s.delivery.isYUV() {
			l.YUV.Matrix = l.Matrix() // by the stored height
		}
		l.Size, l.YUV.Fields, aspect = image.Pt(l.Size.Y, l.Size.X), pixel.Progressive, media.Ratio{Num: aspect.Den, Den: aspect.Num}
	case s.turn.upsideDown && d.fields != pixel.Progressive:
		l.YUV.Fields = pixel.TopFirst + pixel.BottomFirst - d.fields
	}
	return l, aspect, err
}
