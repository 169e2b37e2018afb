package ffmpeg

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// A container is what a kind of file holds, such that ordinary players open it.
type container struct {
	muxer  string
	args   []string
	steady bool // whether it has a frame rate in place of each frame's time

	video, deepVideo []string // the encoders of 4:2:0, for 8 bits and for more, the best first

	// masterVideo is set for the containers of masters, which keep a video's chroma, depth and alpha. It lists
	// the encoders to try, in order, where the input's own codec is not kept and plain 4:2:0 would lose something.
	masterVideo []string

	copiedSound   []string // codecs, by prefix
	lossySound    []string // the encoders for the rest, the best first
	losslessSound []string // those that keep lossless sound so; "pcm" stands for the PCM that fits it

	copiedSubtitles []string // codecs
	textSubtitles   string   // the encoder for other text, if there is one
}

func (c container) holdsMasters() bool { return c.masterVideo != nil }

func (c container) dropsChapters() bool {
	return slices.Contains([]string{"mpegts", "mpeg", "avi", "mxf", "flv"}, c.muxer)
}

// playsUnfinished reports whether a file that ends early still plays. The others get their index last.
func (c container) playsUnfinished() bool {
	return c.muxer != "" && c.muxer != "mp4" && c.muxer != "mov" && c.muxer != "3gp"
}

var (
	h264, hevc = []string{"libx264", "libopenh264", "mpeg4"}, []string{"libx265", "libx264"}
	vp9, mpeg2 = []string{"libvpx-vp9"}, []string{"mpeg2video"}

	// anyMaster ends in FFV1, which holds everything.
	anyMaster = []string{"libx264rgb", "libx265", "libx264", "ffv1"}
	mp4Sound  = []string{"aac", "mp3", "ac3", "eac3", "alac"}
	xiphSound = []string{"libopus", "libvorbis"}

	// The muxer counts FLAC and 360° projections as experimental or unofficial. QuickTime has neither, and with
	// that option would give DV, DNxHR, XDCAM and uncompressed video the wrong FourCC.
	mp4 = container{
		muxer: "mp4", args: []string{"-f_strict", "experimental"}, video: h264, deepVideo: hevc,
		copiedSound: mp4Sound, lossySound: []string{"aac"}, losslessSound: []string{"alac"},
		copiedSubtitles: []string{"mov_text", "dvd_subtitle"}, textSubtitles: "mov_text",
	}
	transport = container{
		muxer: "mpegts", video: h264, deepVideo: hevc,
		copiedSound: []string{"aac", "mp2", "mp3", "ac3", "eac3"}, lossySound: []string{"mp2", "ac3", "aac"}, losslessSound: []string{"s302m"},
		copiedSubtitles: []string{"dvb_subtitle", "dvb_teletext"},
	}
	bluRay = container{
		muxer: "mpegts", video: h264, deepVideo: hevc,
		copiedSound: transport.copiedSound, lossySound: []string{"ac3", "aac"}, losslessSound: []string{"pcm_bluray"},
		copiedSubtitles: []string{"hdmv_pgs_subtitle"},
	}
	program = container{
		muxer: "mpeg", steady: true, video: mpeg2,
		copiedSound: []string{"mp2", "ac3"}, lossySound: []string{"mp2", "ac3"}, copiedSubtitles: []string{"dvd_subtitle"},
	}

	// Any other kind of file is left to ffmpeg's own choices.
	containers = map[string]container{
		".mp4": mp4, ".m4v": mp4, ".ts": transport, ".mts": transport, ".m2ts": bluRay, ".mpg": program, ".mpeg": program,

		".mov": {
			muxer: "mov", video: h264, deepVideo: hevc,
			masterVideo: []string{"libx264rgb", "libx265", "libx264", "prores_ks", "ffv1"},
			copiedSound: append([]string{"pcm_s", "pcm_f", "pcm_u8"}, mp4Sound...), lossySound: []string{"aac"}, losslessSound: []string{"pcm"},
			copiedSubtitles: []string{"mov_text", "eia_608"}, textSubtitles: "mov_text",
		},
		".mkv": {
			muxer: "matroska", video: h264, deepVideo: hevc, masterVideo: anyMaster,
			copiedSound: append([]string{"opus", "vorbis", "flac", "dts", "truehd", "mp2"}, mp4Sound...),
			lossySound:  append([]string{"aac"}, xiphSound...), losslessSound: []string{"flac", "pcm"},
			copiedSubtitles: []string{"subrip", "ass", "webvtt", "dvd_subtitle", "dvb_subtitle", "hdmv_pgs_subtitle"}, textSubtitles: "srt",
		},
		".nut": {
			muxer: "nut", video: h264, deepVideo: hevc, masterVideo: anyMaster,
			copiedSound: []string{"aac", "mp3", "flac"}, lossySound: []string{"aac"}, losslessSound: []string{"flac", "pcm"},
			copiedSubtitles: []string{"text", "dvd_subtitle", "dvb_subtitle", "dvb_teletext"}, textSubtitles: "text",
		},
		".avi": {
			muxer: "avi", steady: true, video: h264, masterVideo: []string{"libx264rgb", "libx264", "ffv1"},
			copiedSound: []string{"mp3", "ac3", "pcm_s16le"}, lossySound: []string{"libmp3lame", "ac3", "pcm_s16le"}, losslessSound: []string{"pcm"},
		},
		".mxf": {
			muxer: "mxf", steady: true, args: []string{"-ar", "48000"}, video: mpeg2,
			masterVideo: []string{"mpeg2video", "dnxhd", "prores_ks", "prores_aw", "libx264", "ffv1", "jpeg2000"},
			lossySound:  []string{"pcm_s16le"}, losslessSound: []string{"pcm"},
		},
		".webm": {
			muxer: "webm", video: vp9, deepVideo: vp9, copiedSound: []string{"opus", "vorbis"}, lossySound: xiphSound,
			copiedSubtitles: []string{"webvtt"}, textSubtitles: "webvtt",
		},
		".flv": {muxer: "flv", video: h264, copiedSound: []string{"aac", "mp3"}, lossySound: []string{"aac"}},
		".3gp": {
			muxer: "3gp", video: h264, copiedSound: []string{"aac", "amr"}, lossySound: []string{"aac"},
			copiedSubtitles: []string{"mov_text"}, textSubtitles: "mov_text",
		},
		".wmv": {muxer: "asf", video: []string{"wmv2"}, copiedSound: []string{"wma"}, lossySound: []string{"wmav2"}},
		".ogv": {
			muxer: "ogv", steady: true, video: []string{"libtheora", "libvpx"},
			copiedSound: []string{"opus", "vorbis", "flac"}, lossySound: []string{"libvorbis", "libopus"}, losslessSound: []string{"flac"},
		},
	}
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// IsVideoName reports whether path has the extension of a video container.
func IsVideoName(path string) bool {
	_, ok := containers[extension(path)]
	return ok
}

// kindOf returns the extension that stands for an output's container. It is the name's, unless -f chooses another.
func kindOf(path string, args []string) string {
	ext, muxer := extension(path), chosen(args, "-f")
	other := cmp.Or(map[string]string{"matroska": ".mkv", "mpegts": ".ts", "asf": ".wmv"}[muxer], "."+muxer)
	if muxer != containers[ext].muxer && IsVideoName(other) {
		return other
	}
	return ext
}

// IsMaster reports whether an output with these options is in a container that keeps chroma, depth and alpha.
func IsMaster(path string, args []string) bool { return containers[kindOf(path, args)].holdsMasters() }

func (s *sink) isQuickTime() bool { return s.container.muxer == "mp4" || s.container.muxer == "mov" }

// sameContainer reports whether the output is the original's kind of file, and so can hold all of its codecs.
func (s *sink) sameContainer() bool {
	return s.Original != nil && extension(s.Original.path) == s.kind
}
