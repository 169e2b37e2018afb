package ffmpeg

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// This file knows which colour tags each codec and container can signal. Where a range or a matrix cannot be signalled,
// samples are converted to the one that a player will assume.

// selfTagging are the codecs whose own headers hold all colour tags.
var selfTagging = []string{"h264", "hevc", "vvc", "av1"}

// signalsTags reports whether the output can name its matrix, primaries and transfer.
func (s *sink) signalsTags() bool {
	return !s.muxerIs("avi", "nut", "asf") ||
		slices.Contains(selfTagging, s.codec) || slices.Contains([]string{"prores", "mpeg2video", "vp9", "png"}, s.codec)
}

// signalsFullRange reports whether the output can signal full range.
func (s *sink) signalsFullRange() bool {
	switch codec := s.codec; {
	case codec == "" || codec == "vp9" || slices.Contains(selfTagging, codec):
		return true
	case slices.Contains([]string{"prores", "dnxhd", "dvvideo", "mpeg1video", "mpeg2video"}, codec):
		return false // they are limited by definition, whatever the container says
	}
	return s.muxerIs("matroska", "webm", "mxf", "")
}

// signaled returns the range and matrix that players will assume, unless the user has overridden them.
func (s *sink) signaled(stored pixel.YUV) pixel.YUV {
	yuv, codec := stored, s.codec
	switch {
	case s.MatrixGiven:
	case codec == "mjpeg" || codec == "speedhq" || codec == "theora":
		yuv.Matrix = pixel.BT601
	case codec == "dnxhd" && yuv.Matrix != pixel.BT2020:
		yuv.Matrix = pixel.BT709
	case !s.signalsTags() && codec != "utvideo" && (yuv.Matrix == pixel.BT601 || yuv.Matrix == pixel.BT709):
		yuv.Matrix = pixel.Layout{Format: pixel.YUV444, Size: s.Result.Size}.Matrix()
	}
	if !s.RangeGiven && !s.pixelFormat.isFullRange() && !s.signalsFullRange() {
		yuv.FullRange = false
	}
	if yuv != stored && s.codecs[codec].lossless && !s.wasRGB() {
		s.warnf("it cannot tag the range or matrix of %s as .mkv can, so the samples are converted to the usual ones", codec)
	}
	return yuv
}

// losesColorTags reports whether HDR or a wide gamut would be taken for BT.709.
func (s *sink) losesColorTags() bool {
	primaries := s.Original.colorTags.updatedFor(s.layout, s.source.Signal).Primaries
	wide := slices.Contains([]string{"bt2020", "smpte431", "smpte432"}, primaries)
	return !s.signalsTags() && (wide || pixel.IsHDR(s.layout))
}

// needsColorBox reports whether QuickTime must be told to write the tags, as it does unasked only if it has them all.
func (s *sink) needsColorBox() bool {
	return s.layout.YUV.Matrix != pixel.ByHeight && !slices.Contains(selfTagging, s.codec)
}

var fieldModes = []string{pixel.Progressive: "auto", pixel.TopFirst: "tff", pixel.BottomFirst: "bff"}

// tagArgs returns filters and options that describe frames of l. Later ffmpegs heed only the filter tags, and
// earlier ones need the options. convert, which may be empty, brings the frames into the encoder's pixel format.
func (s *sink) tagArgs(l pixel.Layout) (convert, filter string, args []string) {
	var t colorTags
	if s.Original != nil {
		t = s.Original.colorTags
	} else if isRGB(s.source.Layout) {
		t.Primaries, t.Transfer = "bt709", "iec61966-2-1"
	}
	t = t.updatedFor(l, s.source.Signal)
	to := s.pixelFormat
	if isRGB(l) {
		t.Range, t.Matrix = "", ""
		convert = "scale=flags=accurate_rnd+full_chroma_inp+full_chroma_int,format=" + to.Name
	} else {
		if l.YUV.FullRange {
			t.Range = "pc"
		} else if t.Range != "" || s.source.Signal != media.AsInput || s.Original == nil || s.wasRGB() {
			t.Range = "tv"
		}
		if matrix, known := matrices[t.Matrix]; !known || matrix != l.YUV.Matrix {
			t.Matrix = matrixNames[l.YUV.Matrix]
		}
		if samplingOf(l).chroma == chroma420 || t.Siting != "" && t.Siting != "unspecified" || l.YUV.Siting != pixel.Left {
			args = []string{"-chroma_sample_location", sitingNames[l.YUV.Siting]}
		}
		if to.Name != nameOf(l) || s.splitter != nil {
			convert = repackFilter(to.Name, l.YUV.Bits)
			t.Range = cmp.Or(t.Range, "tv") // or the range that the scaler was told would stay on the frames
		}
	}

	params := []string{"field_mode=" + fieldModes[l.YUV.Fields]}
	for _, tag := range [][3]string{
		{"range", "-color_range", t.Range}, {"colorspace", "-colorspace", t.Matrix},
		{"color_primaries", "-color_primaries", t.Primaries}, {"color_trc", "-color_trc", t.Transfer},
	} {
		if value := tag[2]; value != "" {
			params = append(params, tag[0]+"="+value)
			// The option has other names for these two curves.
			if gamma, ok := map[string]string{"bt470m": "gamma22", "bt470bg": "gamma28"}[value]; ok && tag[0] == "color_trc" {
				value = gamma
			}
			args = append(args, tag[1], value)
		}
	}
	filter = "setparams=" + strings.Join(params, ":")
	if a := s.source.AspectOf(l); a.Known() {
		filter += fmt.Sprintf(",setsar=r=%v:max=65535", a)
	}
	return convert, filter, args
}
