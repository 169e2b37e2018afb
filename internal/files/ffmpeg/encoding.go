package ffmpeg

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/media"
)

// chosen returns the value of the last of the options that the user's arguments give.
func chosen(args []string, options ...string) (value string) {
	for i := 1; i < len(args); i++ {
		if slices.Contains(options, args[i-1]) {
			value = args[i]
		}
	}
	return value
}

// chooseVideo settles the encoder, and the layout that it is fed.
func (s *sink) chooseVideo(ctx context.Context) error {
	s.encoder = chosen(s.Args, "-c:v", "-codec:v", "-vcodec", "-c:v:0")
	s.layout = s.feed()
	s.layout.Transfer = s.source.Transfer

	// This is also where a missing ffmpeg shows, before any frame is worked on.
	known, err := output(ctx, "ffmpeg", "-encoders")
	if s.encoder == "" {
		wanted := s.container.video
		if s.layout.YUV.Bits > 8 && s.container.deepVideo != nil {
			wanted = s.container.deepVideo
		}
		if at := slices.IndexFunc(wanted, func(name string) bool { return strings.Contains(known, " "+name+" ") }); at >= 0 {
			s.encoder = wanted[at]
			s.defaults = []string{"-c:v", s.encoder}
		}
	}
	s.defaults = append(s.defaults, settings[s.encoder]...)
	// An encoder that has a constant quality ignores a bit rate, wherever that stands.
	if chosen(s.Args, "-b:v", "-vb", "-b", "-qp", "-q:v", "-qscale:v", "-lossless") == "" {
		s.defaults = append(s.defaults, quality[s.encoder]...)
	}
	if s.encoder == "libx265" && slices.Contains([]string{".mp4", ".m4v", ".mov"}, extension(s.path)) {
		s.defaults = append(s.defaults, "-tag:v", "hvc1") // Apple's players open no other
	}
	return err
}

var (
	rgbEncoder    = regexp.MustCompile(`^(ffv1|ffvhuff|huffyuv|utvideo|magicyuv|rawvideo|qtrle|a?png|gif|hap|libx264rgb)$`)
	chromaEncoder = regexp.MustCompile(`^(prores|dnxhd|cfhd|v210|v410)`) // which keep more than 4:2:0
	yuvFormat     = regexp.MustCompile(`^(yuv|yuyv|uyvy|nv|p[024]1)`)
)

func (s *sink) pixelFormat() string { return chosen(s.Args, "-pix_fmt", "-pix_fmt:v") }

// feed returns the layout that leaves ffmpeg least to convert. Colours become YUV
// on the device wherever they can, since ffmpeg would take BT.601 and not say so.
func (s *sink) feed() compute.Layout {
	source, pixelFormat := s.source.Layout, s.pixelFormat()
	yuv, isRGB := media.YUVLayout(source), source.Format < compute.Gray
	if isRGB {
		yuv.YUV.Matrix = cmp.Or(yuv.YUV.Matrix, compute.BT709)
	}
	switch asked := media.RawFormats[pixelFormat]; {
	case asked.Format >= compute.YUV420:
		yuv.Format, yuv.YUV.Bits = media.YUVLayout(asked).Format, asked.YUV.Bits
	case pixelFormat == "" && s.encoder == "":
		if yuv.Format, yuv.YUV.Bits = compute.YUV420, min(yuv.YUV.Bits, 12); s.container.deepVideo == nil {
			yuv.YUV.Bits = 0
		}
	case pixelFormat != "" && (isRGB || !yuvFormat.MatchString(pixelFormat)), isRGB && rgbEncoder.MatchString(s.encoder):
		return media.StillLayout(source)
	case isRGB && chromaEncoder.MatchString(s.encoder):
		yuv.Format, yuv.YUV.Bits = compute.YUV422, 10
	}
	return yuv
}

// isMPEG reports whether an encoder needs even sides where chroma is halved.
func isMPEG(encoder string) bool {
	return strings.Contains(encoder, "26") || strings.Contains(encoder, "hevc") || encoder == "wmv2"
}

// timing returns the options that keep each frame's time, in units of tick.
func (s *sink) timing(tick media.Ratio) []string {
	switch {
	case chosen(s.Args, "-r", "-r:v", "-fps_mode", "-fps_mode:v", "-vsync") != "":
		return nil
	case s.container.steady:
		return []string{"-fps_mode:v", "cfr", "-r:v", fmt.Sprintf("%d/%d", s.source.Rate.Num, s.source.Rate.Den)}
	case s.encoder == "mpeg4" && tick.Den > 65535: // its finest tick
		tick = media.Ratio{Num: 1, Den: 60000}
	}
	return []string{"-fps_mode:v", "passthrough", "-enc_time_base:v", fmt.Sprintf("%d/%d", tick.Num, tick.Den)}
}

// filtered returns the user's arguments, with filter at the head of their video filters.
func (s *sink) filtered(filter string) []string {
	args := []string{"-vf", filter}
	for i := 0; i < len(s.Args); i++ {
		if (s.Args[i] == "-vf" || s.Args[i] == "-filter:v") && i+1 < len(s.Args) {
			i++
			args[1] = filter + "," + s.Args[i]
		} else {
			args = append(args, s.Args[i])
		}
	}
	return args
}

// carried returns the arguments that bring the original's other streams along, as input 1.
func (s *sink) carried() (input, output []string) {
	o := s.Original
	if o == nil {
		return nil, nil
	}
	input = []string{"-itsoffset", fmt.Sprintf("%.6f", -o.start()), "-i", fileURL(o.path)}
	output = []string{"-map_metadata", "1"}
	sameKind, tracks := extension(o.path) == extension(s.path), 0
	for _, stream := range o.probe.Streams {
		mapped := []string{"-map", fmt.Sprintf("1:%d", stream.Index)}
		switch {
		case stream.Type == "audio" && stream.Codec == "":
			s.Warn(fmt.Sprintf("warning: %s: stream %d is sound that ffmpeg does not know, and is left out", o.path, stream.Index))
		case stream.Type == "audio":
			output = slices.Concat(output, mapped, s.sound(stream, tracks, sameKind))
			tracks++
		case stream.Type == "subtitle" && sameKind:
			output = append(append(output, mapped...), "-c:s", "copy")
		case stream.Type == "subtitle":
			s.Warn(fmt.Sprintf("warning: %s: subtitles are kept only in the same kind of file", o.path))
		}
	}
	return input, output
}

// sound returns the options for an audio stream, which is the output's track from 0.
func (s *sink) sound(from stream, track int, sameKind bool) []string {
	fits := sameKind || slices.ContainsFunc(s.container.audio, func(prefix string) bool { return strings.HasPrefix(from.Codec, prefix) })
	switch {
	case chosen(s.Args, "-af", "-filter:a", "-ac") != "":
	case fits && chosen(s.Args, "-c:a", "-codec:a", "-acodec", "-b:a", "-q:a", "-ar") == "":
		return []string{fmt.Sprintf("-c:a:%d", track), "copy"}
	case extension(s.path) == ".webm" && chosen(s.Args, "-c:a", "-codec:a", "-acodec") != "copy":
		// Opus refuses other layouts, such as AC-3's 5.1(side).
		return []string{fmt.Sprintf("-filter:a:%d", track), "aformat=channel_layouts=mono|stereo|3.0|quad|5.0|5.1|6.1|7.1"}
	}
	return nil
}
