package ffmpeg

import (
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/pixel"
)

// This file knows what each codec and container can say of its colour. Samples are converted to the range and the
// matrix that a player will assume, wherever it cannot be told of others.

// selfTagging are the codecs whose own headers hold all colour tags.
var selfTagging = []string{"h264", "hevc", "vvc", "av1"}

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
func (s *sink) signaled(yuv compute.YUV) compute.YUV {
	codec := s.codecs.codecOf(s.encoder)
	switch {
	case s.MatrixGiven:
	case codec == "mjpeg":
		yuv.Matrix = compute.BT601
	case codec == "dnxhd" && yuv.Matrix != compute.BT2020:
		yuv.Matrix = compute.BT709
	}
	if yuv.FullRange && !s.RangeGiven && !s.pixelFormat.isFullRange() && !s.statesFullRange() {
		yuv.FullRange = false
		if s.codecs[codec].lossless {
			s.Warn(fmt.Sprintf("warning: %s cannot mark %s as full range, so its samples are scaled to limited; .mkv can", s.path, codec))
		}
	}
	return yuv
}

// losesColorTags reports whether HDR or a wide gamut would be taken for BT.709.
func (s *sink) losesColorTags() bool {
	codec := s.codecs.codecOf(s.encoder)
	if slices.Contains(selfTagging, codec) || slices.Contains([]string{"prores", "mpeg2video", "png"}, codec) {
		return false
	}
	wide := slices.Contains([]string{"bt2020", "smpte431", "smpte432"}, s.Original.tags.describing(s.layout, s.source.Signal).Primaries)
	return (s.container.muxer == "avi" || s.container.muxer == "nut") && (wide || pixel.IsHDR(s.layout))
}
