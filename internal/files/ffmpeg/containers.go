package ffmpeg

import (
	"path/filepath"
	"strings"
)

// A container is what a kind of file holds, such that ordinary players open it.
type container struct {
	video, deepVideo []string // encoders for 8 bits and for more, the best first
	audio            []string // the codecs that are copied, by prefix
	args             []string
	steady           bool // whether it has a frame rate in place of each frame's time
}

var (
	h264, hevc = []string{"libx264", "libopenh264", "mpeg4"}, []string{"libx265", "libx264"}
	vp9, mpeg2 = []string{"libvpx-vp9"}, []string{"mpeg2video"}
	anyAudio   = []string{""}
	mp4Audio   = []string{"aac", "mp3", "ac3", "eac3", "alac"}
	mp4        = container{video: h264, deepVideo: hevc, audio: mp4Audio, args: []string{"-movflags", "+faststart"}}
	transport  = container{video: h264, deepVideo: hevc, audio: []string{"aac", "mp2", "mp3", "ac3", "eac3"}}
	program    = container{video: mpeg2, audio: []string{"mp2", "ac3"}, steady: true}

	// Any other kind of file is left to ffmpeg's own choices.
	containers = map[string]container{
		".mp4": mp4, ".m4v": mp4, ".ts": transport, ".mts": transport, ".m2ts": transport, ".mpg": program, ".mpeg": program,

		".mov":  {video: h264, deepVideo: hevc, audio: append([]string{"pcm_"}, mp4Audio...), args: mp4.args},
		".mkv":  {video: h264, deepVideo: hevc, audio: anyAudio},
		".nut":  {video: h264, deepVideo: hevc, audio: anyAudio},
		".webm": {video: vp9, deepVideo: vp9, audio: []string{"opus", "vorbis"}},
		".flv":  {video: h264, audio: []string{"aac", "mp3"}, args: []string{"-c:a", "aac"}},
		".3gp":  {video: h264, audio: []string{"aac", "amr"}, args: []string{"-c:a", "aac"}},
		".wmv":  {video: []string{"wmv2"}, audio: []string{"wma"}},
		".avi":  {video: h264, audio: []string{"mp3", "ac3", "pcm_s16le"}, steady: true},
		".mxf":  {video: mpeg2, args: []string{"-ar", "48000"}, steady: true},
		".ogv":  {video: []string{"libtheora", "libvpx"}, audio: []string{"opus", "vorbis", "flac"}, steady: true},
	}

	quality = map[string][]string{
		"libx264": {"-crf", "18"}, "libx265": {"-crf", "20"}, "libopenh264": {"-b:v", "12M"},
		"libvpx-vp9": {"-crf", "24", "-b:v", "0"}, "libvpx": {"-crf", "8", "-b:v", "12M"},
		"mpeg4": {"-q:v", "2"}, "mpeg2video": {"-q:v", "2"}, "wmv2": {"-q:v", "2"}, "libtheora": {"-q:v", "8"},
	}
	settings = map[string][]string{
		"libx265": {"-x265-params", "log-level=error"}, "libvpx-vp9": {"-row-mt", "1", "-cpu-used", "4"},
	}
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// IsVideoName reports whether path has the extension of a video container.
func IsVideoName(path string) bool {
	_, ok := containers[extension(path)]
	return ok
}
