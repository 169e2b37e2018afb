package ffmpeg

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
)

// A container lists the codecs that ordinary players expect in a kind of file.
type container struct {
	muxer        string
	args         []string
	constantRate bool // whether it stores a frame rate and no timestamps

	video, deepVideo []string // the encoders of 4:2:0, for 8 bits and for more, the best first

	// masterVideo is set for the containers of masters, which keep a video's chroma, depth and alpha. It lists
	// the encoders to try, in order, where the input's own codec is not kept and plain 4:2:0 would lose something.
	masterVideo []string

	copiedAudio   []string // codecs, by prefix
	lossyAudio    []string // the encoders for the rest, the best first
	losslessAudio []string // the encoders for lossless audio; "pcm" stands for the PCM that fits it

	copiedSubtitles []string // codecs
	textSubtitles   string   // the encoder for other text, if there is one
}

func (c container) holdsMasters() bool { return c.masterVideo != nil }

// playsUnfinished reports whether a truncated file still plays. The others get their index (moov) last.
func (c container) playsUnfinished() bool {
	return c.muxer != "" && c.muxer != "mp4" && c.muxer != "mov" && c.muxer != "3gp"
}

var (
	h264, hevc = []string{"libx264", "libopenh264", "mpeg4"}, []string{"libx265", "libx264"}
	vp9, mpeg2 = []string{"libvpx-vp9"}, []string{"mpeg2video"}

	// anyMaster ends in FFV1, which holds everything.
	anyMaster = []string{"libx264rgb", "libx265", "libx264", "ffv1"}
	mp4Audio  = []string{"aac", "mp3", "ac3", "eac3", "alac"}
	xiphAudio = []string{"libopus", "libvorbis"}

	// The muxer counts FLAC and 360° projections as experimental or unofficial. QuickTime has neither, and with
	// that option would give DV, DNxHR, XDCAM and uncompressed video the wrong FourCC.
	mp4 = container{
		muxer: "mp4", args: []string{"-f_strict", "experimental"}, video: h264, deepVideo: hevc,
		copiedAudio: mp4Audio, lossyAudio: []string{"aac"}, losslessAudio: []string{"alac"},
		copiedSubtitles: []string{"mov_text", "dvd_subtitle"}, textSubtitles: "mov_text",
	}
	transport = container{
		muxer: "mpegts", video: h264, deepVideo: hevc,
		copiedAudio: []string{"aac", "mp2", "mp3", "ac3", "eac3"},
		lossyAudio:  []string{"mp2", "ac3", "aac"}, losslessAudio: []string{"s302m"},
		copiedSubtitles: []string{"dvb_subtitle", "dvb_teletext"},
	}
	bluRay = container{
		muxer: "mpegts", video: h264, deepVideo: hevc,
		copiedAudio: transport.copiedAudio, lossyAudio: []string{"ac3", "aac"}, losslessAudio: []string{"pcm_bluray"},
		copiedSubtitles: []string{"hdmv_pgs_subtitle"},
	}
	program = container{
		muxer: "mpeg", constantRate: true, video: mpeg2,
		copiedAudio: []string{"mp2", "ac3"}, lossyAudio: []string{"mp2", "ac3"}, copiedSubtitles: []string{"dvd_subtitle"},
	}

	// Any other kind of file is left to ffmpeg's own choices.
	containers = map[string]container{
		".mp4": mp4, ".m4v": mp4, ".ts": transport, ".mts": transport, ".m2ts": bluRay, ".mpg": program, ".mpeg": program,
		".m3u8": transport, ".mpd": mp4, // as their segments are

		".mov": {
			muxer: "mov", video: h264, deepVideo: hevc,
			masterVideo: []string{"libx264rgb", "libx265", "libx264", "prores_ks", "ffv1"},
			copiedAudio: append([]string{"pcm_s", "pcm_f", "pcm_u8"}, mp4Audio...),
			lossyAudio:  []string{"aac"}, losslessAudio: []string{"pcm"},
			copiedSubtitles: []string{"mov_text", "eia_608"}, textSubtitles: "mov_text",
		},
		".mkv": {
			muxer: "matroska", video: h264, deepVideo: hevc, masterVideo: anyMaster,
			copiedAudio: append([]string{"opus", "vorbis", "flac", "dts", "truehd", "mp2"}, mp4Audio...),
			lossyAudio:  append([]string{"aac"}, xiphAudio...), losslessAudio: []string{"flac", "pcm"},
			copiedSubtitles: []string{"subrip", "ass", "webvtt", "dvd_subtitle", "dvb_subtitle", "hdmv_pgs_subtitle"},
			textSubtitles:   "srt",
		},
		".nut": {
			muxer: "nut", video: h264, deepVideo: hevc, masterVideo: anyMaster,
			copiedAudio: []string{"aac", "mp3", "flac"}, lossyAudio: []string{"aac"}, losslessAudio: []string{"flac", "pcm"},
			copiedSubtitles: []string{"text", "dvd_subtitle", "dvb_subtitle", "dvb_teletext"}, textSubtitles: "text",
		},
		".avi": {
			muxer: "avi", constantRate: true, video: h264, masterVideo: []string{"libx264rgb", "libx264", "ffv1"},
			copiedAudio: []string{"mp3", "ac3", "pcm_s16le"},
			lossyAudio:  []string{"libmp3lame", "ac3", "pcm_s16le"}, losslessAudio: []string{"pcm"},
		},
		".mxf": {
			muxer: "mxf", constantRate: true, args: []string{"-ar", "48000"}, video: mpeg2,
			masterVideo: []string{"mpeg2video", "dnxhd", "prores_ks", "prores_aw", "libx264", "ffv1", "jpeg2000"},
			lossyAudio:  []string{"pcm_s16le"}, losslessAudio: []string{"pcm"},
		},
		".webm": {
			muxer: "webm", video: vp9, deepVideo: vp9, copiedAudio: []string{"opus", "vorbis"}, lossyAudio: xiphAudio,
			copiedSubtitles: []string{"webvtt"}, textSubtitles: "webvtt",
		},
		".flv": {muxer: "flv", video: h264, copiedAudio: []string{"aac", "mp3"}, lossyAudio: []string{"aac"}},
		".3gp": {
			muxer: "3gp", video: h264, copiedAudio: []string{"aac", "amr"}, lossyAudio: []string{"aac"},
			copiedSubtitles: []string{"mov_text"}, textSubtitles: "mov_text",
		},
		".wmv": {muxer: "asf", video: []string{"wmv2"}, copiedAudio: []string{"wma"}, lossyAudio: []string{"wmav2"}},
		".ogv": {
			muxer: "ogv", constantRate: true, video: []string{"libtheora", "libvpx"},
			copiedAudio: []string{"opus", "vorbis", "flac"},
			lossyAudio:  []string{"libvorbis", "libopus"}, losslessAudio: []string{"flac"},
		},
	}
)

func extension(path string) string {
	if media.IsURL(path) {
		path, _, _ = strings.Cut(path, "?")
	}
	return strings.ToLower(filepath.Ext(path))
}

// IsVideoName reports whether path has the extension of a video container.
func IsVideoName(path string) bool {
	_, ok := containers[extension(path)]
	return ok
}

// muxerKinds has the muxers whose name is not an extension, each with that of a container that takes the same codecs.
var muxerKinds = map[string]string{
	"matroska": ".mkv", "mpegts": ".ts", "asf": ".wmv", "hls": ".m3u8", "dash": ".mpd", "rtp_mpegts": ".ts", "rtsp": ".flv",
}

// kindOf returns the extension that stands for an output's container. It is the name's, unless -f chooses another.
func kindOf(path string, args []string) string {
	ext, muxer := extension(path), muxerOf(path, args)
	other := cmp.Or(muxerKinds[muxer], "."+muxer)
	if muxer != containers[ext].muxer && IsVideoName(other) {
		return other
	}
	return ext
}

// IsMaster reports whether an output with these options is in a container that keeps chroma, depth and alpha.
func IsMaster(path string, args []string) bool { return containers[kindOf(path, args)].holdsMasters() }

func (s *sink) isQuickTime() bool { return s.muxerIs("mp4", "mov") }

func (s *sink) muxerIs(names ...string) bool { return slices.Contains(names, s.container.muxer) }

// sameContainer reports whether the output is the original's kind of file, and so can hold all of its codecs.
func (s *sink) sameContainer() bool {
	return s.Original != nil && extension(s.Original.path) == s.kind
}
