package ffmpeg

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// This file decides how frames reach the encoder: their layout and their interlacing.

func isRGB(l pixel.Layout) bool { return !pixel.Describe(l.Format).YUV }

func (s *sink) isInterlaced() bool { return s.source.YUV.Fields != pixel.Progressive }

// wasRGB reports whether the input is stored as RGB. The layout cannot tell, since YUV with alpha is read as RGBA too.
func (s *sink) wasRGB() bool {
	return isRGB(s.source.Layout) && (s.Original == nil || !s.Original.pipeFormat.isYUV())
}

// chooseLayout picks the layout closest to the encoder's pixel format, so that ffmpeg converts least. RGB becomes
// YUV on the device, since ffmpeg would take BT.601 and not say so.
func (s *sink) chooseLayout(ctx context.Context) (err error) {
	to := s.pixelFormat.sampling()
	withAlpha := to.alpha && (s.Result.Transparent || s.Result.MayAddAlpha)
	if to.alpha && !withAlpha {
		if withAlpha, err = s.SourceTransparent(ctx); err != nil {
			return err
		}
	}
	switch {
	case to.rgb || withAlpha && to.chroma == monochrome:
		s.layout = s.rgbLayout(to)
	case withAlpha:
		// ffmpeg has a plane of alpha at only some depths.
		if to.bits > 10 {
			to.bits = 16
		}
		s.layout, s.splitter = s.rgbLayout(to), &alphaSplitter{converter: s.NewConverter(), layout: s.yuvLayout(to)}
	default:
		s.layout = s.yuvLayout(to)
		// Only planar frames can be padded. P010 has no FourCC, so no container that has times can bring it to ffmpeg.
		if s.pixelFormat.Name == "nv12" && s.hasEvenSides() {
			s.layout = interleaved(s.layout)
		}
	}
	return nil
}

func (s *sink) rgbLayout(to sampling) pixel.Layout {
	l := pixel.WithColor(media.StillLayout(s.source.Layout), s.source.Layout)
	l.Format, l.YUV.Fields = pixel.RGBA8, s.source.YUV.Fields
	if to.bits > 8 {
		l.Format = pixel.RGBA16
	}
	if !to.alpha {
		l.Alpha = pixel.OverBlack
	}
	return l
}

func (s *sink) yuvLayout(to sampling) pixel.Layout {
	source := s.source.Layout
	l := pixel.WithColor(media.YUVLayout(source), source)
	l.Format, l.YUV.Bits, l.YUV.Fields = planar[to.chroma].format, planarBits(to.bits), source.YUV.Fields
	if matrixNames[source.YUV.Matrix] == "" && (s.wasRGB() || source.YUV.Matrix != pixel.ByHeight) {
		l.YUV.Matrix = pixel.BT709
	}
	if l.Format != pixel.Gray {
		l.YUV = s.signaled(l.YUV)
	}
	// ffmpeg takes grey for full range, unless it is tagged otherwise as the input was.
	madeGray := l.Format == pixel.Gray && source.Format != pixel.Gray
	l.YUV.FullRange = l.YUV.FullRange || s.pixelFormat.isFullRange() || madeGray
	return l
}

// planarBits rounds a bit depth up to one that ffmpeg's planar formats have. It is 0 for 8, as in a layout.
func planarBits(bits int) int {
	switch {
	case bits <= 8:
		return 0
	case bits <= 10:
		return bits
	}
	return min(bits+bits&1, 16)
}

var (
	fieldEncoder = regexp.MustCompile(`^(libx264|h264|mpeg[24])`)
	deinterlacer = regexp.MustCompile(`yadif|bwdif|w3fdif|estdif|nnedi|deint|fieldmatch|pullup|separatefields|setfield`)
)

// hasFields reports whether an encoder supports interlacing. The editing codecs do, and the container stores the order.
func (s *sink) hasFields(encoder string) bool {
	return fieldEncoder.MatchString(encoder) || s.codecs.isIntermediate(encoder)
}

// interlacedCoding returns the options with which an encoder codes fields. Some of the others refuse them.
func interlacedCoding(encoder string) []string {
	if encoder == "mjpeg" || encoder == "speedhq" || encoder == "ljpeg" {
		return nil
	}
	return []string{"-flags:v", "+ildct+ilme"}
}

// chooseFields turns on interlaced coding, unless the user's filters deinterlace.
func (s *sink) chooseFields() {
	switch {
	case s.layout.YUV.Fields == pixel.Progressive, deinterlacer.MatchString(s.usersOption(videoFilterOptions...)):
	case s.hasFields(s.encoder):
		s.defaults = append(s.defaults, interlacedCoding(s.encoder)...)
	default:
		s.layout.YUV.Fields = pixel.Progressive
		if s.splitter != nil {
			s.splitter.layout.YUV.Fields = pixel.Progressive
		}
		s.warnf(`%s has no fields, so interlaced frames are coded as progressive; `+
			`to deinterlace, add --encoder-args "-vf setfield=%s,bwdif"`,
			cmp.Or(s.encoder, "the encoder"), fieldModes[s.source.YUV.Fields])
	}
}

// hasEvenSides reports whether the frames do, and also their fields.
func (s *sink) hasEvenSides() bool {
	return s.Result.Size.X%2 == 0 && s.Result.Size.Y%(2<<count(s.isInterlaced())) == 0
}

// needsEvenSides reports whether an encoder needs even sides where chroma is halved.
func needsEvenSides(encoder string) bool {
	return strings.Contains(encoder, "26") || strings.Contains(encoder, "hevc") || encoder == "wmv2"
}
