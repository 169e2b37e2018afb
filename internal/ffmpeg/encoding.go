package ffmpeg

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/media"
)

// A container is what a kind of file holds, such that ordinary players open it.
type container struct {
	video, deepVideo []string // encoders for 8 bits and for more, the best first
	audio            []string // the codecs that are copied, by prefix
	args             []string
}

var (
	h264, hevc = []string{"libx264", "libopenh264", "mpeg4"}, []string{"libx265", "libx264"}
	vp9        = []string{"libvpx-vp9"}
	mp4Audio   = []string{"aac", "mp3", "ac3", "eac3", "alac"}
	mp4        = container{h264, hevc, mp4Audio, []string{"-movflags", "+faststart"}}
	transport  = container{h264, hevc, []string{"aac", "mp2", "mp3", "ac3", "eac3"}, nil}

	// The rest of these are left to ffmpeg's own choice.
	containers = map[string]container{
		".mp4": mp4, ".m4v": mp4, ".mov": {h264, hevc, append([]string{"pcm_"}, mp4Audio...), mp4.args},
		".mkv": {h264, hevc, []string{""}, nil}, ".webm": {vp9, vp9, []string{"opus", "vorbis"}, nil},
		".ts": transport, ".mts": transport, ".m2ts": transport, ".avi": {h264, hevc, []string{"mp3", "ac3", "pcm_s16le"}, nil},
		".flv": {h264, h264, []string{"aac", "mp3"}, nil}, ".nut": {h264, hevc, []string{""}, nil},
		".3gp": {}, ".gif": {}, ".mpg": {}, ".mpeg": {}, ".mxf": {}, ".ogv": {}, ".wmv": {},
	}

	quality = map[string][]string{
		"libx264": {"-crf", "18"}, "libx265": {"-crf", "20", "-x265-params", "log-level=error"},
		"libvpx-vp9":  {"-crf", "24", "-b:v", "0", "-row-mt", "1", "-cpu-used", "4"},
		"libopenh264": {"-b:v", "12M"}, "mpeg4": {"-q:v", "2"},
	}
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// IsVideoName reports whether path has the extension of a video container.
func IsVideoName(path string) bool {
	_, ok := containers[extension(path)]
	return ok
}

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
	l := s.source.Layout
	yuv := media.YUVLayout(l)
	if l.Format < compute.Gray && yuv.YUV.Matrix == compute.ByHeight {
		yuv.YUV.Matrix = compute.BT709
	}
	yuv.Transfer = l.Transfer
	s.layout, s.encoder = yuv, chosen(s.Args, "-c:v", "-codec:v", "-vcodec", "-c:v:0")

	if s.encoder != "" || chosen(s.Args, "-pix_fmt") != "" {
		// What the user chose may hold all that the frames have.
		if l.Format < compute.Gray && !isMPEG(s.encoder) && s.encoder != "" {
			s.layout = media.StillLayout(l)
			s.layout.Transfer = l.Transfer
		}
	} else {
		s.layout.Format, s.layout.YUV.Bits = compute.YUV420, min(yuv.YUV.Bits, 12)
	}
	if s.encoder != "" {
		return nil
	}

	wanted := containers[extension(s.path)].video
	if yuv.YUV.Bits > 8 {
		wanted = containers[extension(s.path)].deepVideo
	}
	known, err := output(ctx, "ffmpeg", "-encoders")
	if at := slices.IndexFunc(wanted, func(name string) bool { return strings.Contains(known, " "+name+" ") }); at >= 0 {
		s.encoder = wanted[at]
		s.defaults = append([]string{"-c:v", s.encoder}, quality[s.encoder]...)
	}
	if s.encoder == "libx265" && slices.Contains([]string{".mp4", ".m4v", ".mov"}, extension(s.path)) {
		s.defaults = append(s.defaults, "-tag:v", "hvc1") // Apple's players open no other
	}
	return err
}

// isMPEG reports whether an encoder needs even sides where chroma is halved.
func isMPEG(encoder string) bool {
	return strings.Contains(encoder, "26") || strings.Contains(encoder, "hevc")
}

// carried returns the arguments that bring the original's other streams along, as input 1.
func (s *sink) carried() (input, output []string) {
	o := s.Original
	if o == nil || extension(s.path) == ".gif" {
		return nil, nil
	}
	input = []string{"-itsoffset", fmt.Sprintf("%.6f", -o.start()), "-i", fileURL(o.path)}
	output = []string{"-map_metadata", "1"}
	sameKind, tracks := extension(o.path) == extension(s.path), 0
	for _, stream := range o.probe.Streams {
		mapped := []string{"-map", fmt.Sprintf("1:%d", stream.Index)}
		switch {
		case stream.Type == "audio":
			output = append(output, mapped...)
			fits := slices.ContainsFunc(containers[extension(s.path)].audio, func(prefix string) bool { return strings.HasPrefix(stream.Codec, prefix) })
			if (fits || sameKind) && chosen(s.Args, "-c:a", "-codec:a", "-acodec", "-b:a", "-af", "-ar", "-ac") == "" {
				output = append(output, fmt.Sprintf("-c:a:%d", tracks), "copy")
			}
			tracks++
		case stream.Type == "subtitle" && sameKind:
			output = append(append(output, mapped...), "-c:s", "copy")
		case stream.Type == "subtitle":
			s.Warn(fmt.Sprintf("warning: %s: subtitles are kept only in the same kind of file", o.path))
		}
	}
	return input, output
}

// tagging returns a filter and options that describe frames of l. Later ffmpegs
// heed only the filter, and earlier ones need the options.
func (s *sink) tagging(l compute.Layout) (filter string, args []string) {
	var t tags
	if s.Original != nil {
		t = s.Original.video.tags
	} else if s.source.Format < compute.Gray {
		t.Primaries, t.Transfer = "bt709", "iec61966-2-1"
	}
	if l.Format < compute.Gray {
		t.Range, t.Matrix = "", ""
	} else {
		if l.YUV.FullRange {
			t.Range = "pc"
		} else if t.Range != "" || s.Original == nil {
			t.Range = "tv"
		}
		if matrices[t.Matrix] != l.YUV.Matrix {
			t.Matrix = matrixNames[l.YUV.Matrix]
		}
		args = []string{"-chroma_sample_location", sitingNames[l.YUV.Siting]}
	}

	params := []string{"field_mode=auto"}
	for _, tag := range [][3]string{
		{"range", "-color_range", t.Range}, {"colorspace", "-colorspace", t.Matrix},
		{"color_primaries", "-color_primaries", t.Primaries}, {"color_trc", "-color_trc", t.Transfer},
	} {
		if value := tag[2]; value != "" && value != "unknown" && value != "reserved" {
			params = append(params, tag[0]+"="+value)
			// The option has other names for these two curves.
			if gamma, ok := map[string]string{"bt470m": "gamma22", "bt470bg": "gamma28"}[value]; ok && tag[0] == "color_trc" {
				value = gamma
			}
			args = append(args, tag[1], value)
		}
	}
	filter = "setparams=" + strings.Join(params, ":")
	if a := s.source.Aspect; a.Known() {
		filter += fmt.Sprintf(",setsar=r=%d/%d:max=65535", a.Num, a.Den)
	}
	return filter, args
}
