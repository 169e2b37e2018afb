package ffmpeg

import (
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/internal/pixel"
)

// This file knows what each codec and container can say of its colour. Samples are converted to the range and the
// matrix that a player will assume, wherever it cannot be told of others.

// selfTagging are the codecs whose own headers hold all colour tags.
var selfTagging = []string{"h264", "hevc", "vvc", "av1"}

// statesTags reports whether the output can name its matrix, primaries and transfer.
func (s *sink) statesTags() bool {
	codec := s.codecs.codecOf(s.encoder)
	return !slices.Contains([]string{"avi", "nut", "asf"}, s.container.muxer) ||
		slices.Contains(selfTagging, codec) || slices.Contains([]string{"prores", "mpeg2video", "vp9", "png"}, codec)
}

// statesFullRange reports whether the output can say that its YUV has it.
func (s *sink) statesFullRange() bool {
	switch codec := s.codecs.codecOf(s.encoder); {
	case codec == "" || codec == "vp9" || slices.Contains(selfTagging, codec):
		return true
	case slices.Contains([]string{"prores", "dnxhd", "dvvideo", "mpeg1video", "mpeg2video"}, codec):
		return false // they are limited by definition, whatever the container says
	}
	return slices.Contains([]string{"matroska", "webm", "mxf", ""}, s.container.muxer)
}

// signaled returns the YUV that players will take the output for, unless the user has said what its samples mean.
func (s *sink) signaled(stored pixel.YUV) pixel.YUV {
	yuv, codec := stored, s.codecs.codecOf(s.encoder)
	switch {
	case s.MatrixGiven:
	case codec == "mjpeg" || codec == "speedhq" || codec == "theora":
		yuv.Matrix = pixel.BT601
	case codec == "dnxhd" && yuv.Matrix != pixel.BT2020:
		yuv.Matrix = pixel.BT709
	case !s.statesTags() && codec != "utvideo" && (yuv.Matrix == pixel.BT601 || yuv.Matrix == pixel.BT709):
		yuv.Matrix = pixel.Layout{Format: pixel.YUV444, Size: s.Result.Size}.Matrix()
	}
	if !s.RangeGiven && !s.pixelFormat.isFullRange() && !s.statesFullRange() {
		yuv.FullRange = false
	}
	if yuv != stored && s.codecs[codec].lossless && !s.wasRGB() {
		s.Warn(fmt.Sprintf("warning: %s cannot tag the range or matrix of %s as .mkv can, so the samples are converted to the usual ones",
			s.path, codec))
	}
	return yuv
}

// losesColorTags reports whether HDR or a wide gamut would be taken for BT.709.
func (s *sink) losesColorTags() bool {
	primaries := s.Original.tags.describing(s.layout, s.source.Signal).Primaries
	wide := slices.Contains([]string{"bt2020", "smpte431", "smpte432"}, primaries)
	return !s.statesTags() && (wide || pixel.IsHDR(s.layout))
}

// needsColorBox reports whether QuickTime must be told to write the tags, as it does unasked only if it has them all.
func (s *sink) needsColorBox() bool {
	return s.layout.YUV.Matrix != pixel.ByHeight && !slices.Contains(selfTagging, s.codecs.codecOf(s.encoder))
}
