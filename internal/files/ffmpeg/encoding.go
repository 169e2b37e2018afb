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
	"github.com/vkfx/vkfx/internal/pixel"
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
	s.pixelFormat = chosen(s.Args, "-pix_fmt", "-pix_fmt:v")
	if err := s.chooseAlpha(ctx); err != nil {
		return err
	}
	s.layout = pixel.WithColor(s.feed(), s.source.Layout)
	s.layout.YUV.Fields = s.source.YUV.Fields

	// This is also where a missing ffmpeg shows, before any frame is worked on.
	known, err := output(ctx, "ffmpeg", "-encoders")
	if s.encoder == "" {
		wanted := s.container.video
		// Of the encoders for more than 8 bits, only x264 has fields, and it stops at 10.
		if interlaced := s.layout.YUV.Fields != compute.Progressive && slices.Equal(wanted, h264); interlaced && s.Bits <= 10 {
			s.layout.YUV.Bits = min(s.layout.YUV.Bits, 10)
		} else if s.layout.YUV.Bits > 8 && s.container.deepVideo != nil {
			wanted = s.container.deepVideo
		}
		if at := slices.IndexFunc(wanted, func(name string) bool { return strings.Contains(known, " "+name+" ") }); at >= 0 {
			s.encoder = wanted[at]
			s.defaults = append(s.defaults, "-c:v", s.encoder)
		}
	}
	s.chooseFields()
	s.defaults = append(s.defaults, settings[s.encoder]...)
	s.chooseMastering()
	// An encoder that has a constant quality ignores a bit rate, wherever that stands.
	if chosen(s.Args, "-b:v", "-vb", "-b", "-qp", "-q:v", "-qscale:v", "-lossless") == "" {
		s.defaults = append(s.defaults, quality[s.encoder]...)
	}
	if s.encoder == "libx265" && s.isQuickTime() {
		s.defaults = append(s.defaults, "-tag:v", "hvc1") // Apple's players open no other
	}
	return err
}

var (
	rgbEncoder    = regexp.MustCompile(`^(ffv1|ffvhuff|huffyuv|utvideo|magicyuv|rawvideo|qtrle|a?png|gif|hap|libx264rgb)$`)
	chromaEncoder = regexp.MustCompile(`^(prores|dnxhd|cfhd|v210|v410)`) // which keep more than 4:2:0
	fieldEncoder  = regexp.MustCompile(`^(libx264|h264|mpeg[24]|prores|dnxhd|dvvideo|ffv1|ffvhuff|huffyuv|utvideo|magicyuv|rawvideo|v210)`)
	yuvFormat     = regexp.MustCompile(`^(yuv|yuyv|uyvy|nv|p[024]1)`)
	alphaFormat   = regexp.MustCompile(`^(yuva|gbrap|rgba|bgra|argb|abgr|ya\d|ayuv|vuya|uyva|pal8)`)
	deinterlacer  = regexp.MustCompile(`yadif|bwdif|w3fdif|estdif|nnedi|deint|fieldmatch|pullup|separatefields|setfield`)
)

// chooseAlpha gives a transparent source a pixel format with alpha, where the encoder has one
// that it would not take by itself.
func (s *sink) chooseAlpha(ctx context.Context) error {
	if s.pixelFormat != "" || s.source.Format >= compute.Gray || s.source.Format == compute.RGB8 || s.source.Alpha == compute.DataAlpha {
		return nil
	}
	var format string
	switch profile := chosen(s.Args, "-profile:v", "-profile"); {
	case strings.HasPrefix(s.encoder, "prores") && strings.HasPrefix(profile, "4"), strings.HasPrefix(s.encoder, "prores") && profile == "5":
		format = "yuva444p10le"
	case pixel.IsHDR(s.source.Layout) || s.Bits > 8: // VP9's alpha is for 8 bits
	case s.encoder == "libvpx-vp9" && extension(s.path) == ".mkv", extension(s.path) == ".webm" && (s.encoder == "" || s.encoder == "libvpx-vp9"):
		format = "yuva420p"
	}
	if format == "" {
		return nil
	}
	transparent, err := s.Transparent(ctx)
	if transparent {
		s.pixelFormat, s.defaults = format, append(s.defaults, "-pix_fmt", format)
	}
	return err
}

// chooseFields has the encoder code fields, unless the user's filters take them away.
func (s *sink) chooseFields() {
	switch {
	case s.layout.YUV.Fields == compute.Progressive, deinterlacer.MatchString(chosen(s.Args, "-vf", "-filter:v")):
	case fieldEncoder.MatchString(s.encoder):
		s.defaults = append(s.defaults, "-flags:v", "+ildct+ilme")
	default:
		s.layout.YUV.Fields = compute.Progressive
		s.Warn(fmt.Sprintf(`warning: %s: %s has no fields, so interlaced frames are written whole; to deinterlace, add --encoder-args "-vf setfield=%s,bwdif"`,
			s.path, cmp.Or(s.encoder, "the encoder"), fieldModes[s.source.YUV.Fields]))
	}
}

// feed returns the layout that leaves ffmpeg least to convert. Colours become YUV
// on the device wherever they can, since ffmpeg would take BT.601 and not say so.
func (s *sink) feed() compute.Layout {
	source := s.source.Layout
	yuv, isRGB := media.YUVLayout(source), source.Format < compute.Gray
	if matrixNames[source.YUV.Matrix] == "" && (isRGB || source.YUV.Matrix != compute.ByHeight) {
		yuv.YUV.Matrix = compute.BT709
	}
	switch asked := media.RawFormats[s.pixelFormat]; {
	case asked.Format >= compute.YUV420:
		yuv.Format, yuv.YUV.Bits = media.YUVLayout(asked).Format, asked.YUV.Bits
		return yuv
	case s.pixelFormat == "" && s.encoder == "":
		if yuv.Format, yuv.YUV.Bits = compute.YUV420, min(yuv.YUV.Bits, 12); s.container.deepVideo == nil {
			yuv.YUV.Bits = 0
		}
	case s.pixelFormat != "" && (isRGB || !yuvFormat.MatchString(s.pixelFormat)), isRGB && rgbEncoder.MatchString(s.encoder):
		return s.rgbFeed()
	case isRGB && chromaEncoder.MatchString(s.encoder):
		yuv.Format, yuv.YUV.Bits = compute.YUV422, 10
	}
	yuv.YUV.Bits = cmp.Or(s.Bits, yuv.YUV.Bits)
	return yuv
}

// rgbFeed lays the picture over black if ffmpeg would drop its alpha.
func (s *sink) rgbFeed() compute.Layout {
	l := media.StillLayout(s.source.Layout)
	if s.Bits > 8 || s.Bits == 0 && media.IsFloat(s.source.Layout) && strings.HasSuffix(s.pixelFormat, "le") {
		l.Format = compute.RGBA16
	} else if s.Bits == 8 {
		l.Format = compute.RGBA8
	}
	if s.encoder == "libx264rgb" || s.pixelFormat != "" && !alphaFormat.MatchString(s.pixelFormat) {
		l.Alpha = compute.OverBlack
	}
	return l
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
