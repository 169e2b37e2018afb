package ffmpeg

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
)

// This file says where an encoding goes: to one file, to a playlist and its segments, or to a stream.

// isStream reports whether an output is standard output or a URL.
func isStream(path string) bool { return path == media.Stdio || media.IsURL(path) }

// schemeMuxers are the muxers that each kind of URL usually carries.
var schemeMuxers = map[string]string{
	"rtmp": "flv", "rtmps": "flv", "rtsp": "rtsp", "rtp": "rtp_mpegts",
	"udp": "mpegts", "tcp": "mpegts", "srt": "mpegts", "rist": "mpegts",
}

// muxerOf returns the muxer that the user named, or that a URL or a playlist's name implies. It may be empty.
func muxerOf(path string, args []string) string {
	muxer := cmp.Or(optionValue(args, "-f"), map[string]string{".m3u8": "hls", ".mpd": "dash"}[extension(path)])
	if media.IsURL(path) {
		return cmp.Or(muxer, schemeMuxers[schemeOf(path)])
	}
	return muxer
}

// NamesContainer reports whether the container of an output that has no file name can be told.
func NamesContainer(path string, args []string) bool {
	return muxerOf(path, args) != "" || IsVideoName(path)
}

// WritesParts reports whether an output is several files, whose names ffmpeg makes.
func WritesParts(path string, args []string) bool {
	return slices.Contains([]string{"hls", "dash", "segment", "ssegment", "stream_segment"}, muxerOf(path, args))
}

// PartNames returns the arguments that are the names of an output's other files, or patterns for them.
func PartNames(args []string) (names []*string) {
	for i := 1; i < len(args); i++ {
		if args[i-1] == "-hls_segment_filename" || args[i-1] == "-segment_list" {
			names = append(names, &args[i])
		}
	}
	return names
}

// openTarget returns ffmpeg's options and name for the output.
func (s *sink) openTarget() (args []string, err error) {
	if muxer := muxerOf(s.path, s.Args); muxer != "" {
		args = []string{"-f", muxer}
	}
	switch {
	case s.path == media.Stdio:
		return append(args, "pipe:1"), nil
	case media.IsURL(s.path):
		timeout := cmp.Or(s.usersOption("-rw_timeout"), strconv.FormatInt(defaultTimeout.Microseconds(), 10))
		return append(args, "-rw_timeout", timeout, s.path), nil
	case s.inParts:
		return append(args, fileURL(s.path)), os.MkdirAll(filepath.Dir(s.path), 0o777)
	}
	if s.file, err = outfile.Create(s.path); err != nil {
		return nil, err
	}
	return []string{fileURL(s.file.TempName())}, nil
}

// scratchPlace is a name beside which the sink keeps its temporary files.
func (s *sink) scratchPlace() string {
	if isStream(s.path) {
		return filepath.Join(os.TempDir(), "scratch")
	}
	return s.path
}

// segmentSeconds returns how long a part is meant to be, or 0 if the output is not cut by a length.
func (s *sink) segmentSeconds() float64 {
	usual := map[string]string{"hls": "2", "dash": "5"}[muxerOf(s.path, s.Args)]
	if usual == "" && s.usersOption("-segment_times", "-segment_frames") == "" {
		usual = "2"
	}
	seconds, _ := strconv.ParseFloat(cmp.Or(s.usersOption("-hls_time", "-seg_duration", "-segment_time"), usual), 64)
	if !s.inParts || s.usersOption(forVideo("-g", "-force_key_frames")...) != "" {
		return 0
	}
	return seconds
}

// keyFrameOptions start each part on time, which also aligns the parts of a ladder's outputs.
func (s *sink) keyFrameOptions() []string {
	if seconds := s.segmentSeconds(); seconds > 0 {
		return []string{"-force_key_frames:v", fmt.Sprintf("expr:gte(t,n_forced*%g)", seconds)}
	}
	return nil
}

// playlistOptions keep every segment in an HLS playlist. Left alone, ffmpeg lists only the last five.
func (s *sink) playlistOptions() []string {
	slides := s.usersOption("-hls_list_size", "-hls_playlist_type") != "" ||
		strings.Contains(s.usersOption("-hls_flags"), "delete_segments")
	switch {
	case muxerOf(s.path, s.Args) != "hls" || slides:
		return nil
	case s.Live:
		return []string{"-hls_playlist_type", "event"}
	}
	return []string{"-hls_playlist_type", "vod"}
}
