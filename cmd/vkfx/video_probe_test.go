package main

import (
	"math"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// runTool runs ffmpeg or ffprobe, which must be installed and have no error to log.
func runTool(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), program, append([]string{"-v", "error"}, args...)...)
	cmd.Stderr = &log
	out, err := cmd.Output()
	if err != nil || log.Len() > 0 {
		t.Fatalf("%s %q: %v: %s", program, args, err, log.String())
	}
	return out
}

func runFFmpeg(t *testing.T, args string) []byte {
	t.Helper()
	return runTool(t, "ffmpeg", strings.Fields("-y "+args)...)
}

func rawFrames(t *testing.T, path string) []byte { return runFFmpeg(t, "-i "+path+" -f rawvideo -") }

// decodeRGBA returns all the frames as a player shows them.
func decodeRGBA(t *testing.T, path string) []byte {
	t.Helper()
	return runFFmpeg(t, "-i "+path+" -fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -")
}

// A clip is ffprobe's fields of a file's video ("v") and audio ("a"), and its frames' seconds.
type clip struct {
	path     string
	streams  map[string]map[string]string
	times    []float64
	duration float64
}

func probeClip(t *testing.T, path string) clip {
	t.Helper()
	c := clip{path: path, streams: map[string]map[string]string{}}
	const entries = "stream:format=duration:packet=codec_type,pts_time"
	out := runTool(t, "ffprobe", "-count_frames", "-show_entries", entries, "-of", "compact", "file:"+path)
	for line := range strings.Lines(string(out)) {
		parts, fields := strings.Split(strings.TrimSpace(line), "|"), map[string]string{}
		for _, part := range parts {
			key, value, _ := strings.Cut(part, "=")
			fields[key] = value
		}
		switch kind := fields["codec_type"]; {
		case parts[0] == "stream":
			c.streams[kind[:1]] = fields
		case parts[0] == "packet" && kind == "video":
			c.times = append(c.times, parseSeconds(fields["pts_time"]))
		case parts[0] == "format":
			c.duration = parseSeconds(fields["duration"])
		}
	}
	slices.Sort(c.times)
	return c
}

func parseSeconds(text string) float64 {
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return seconds
	}
	return math.NaN()
}

// want demands fields, written as "key=value key=value".
func (c clip) want(t *testing.T, stream, fields string) {
	t.Helper()
	for field := range strings.FieldsSeq(fields) {
		if key, value, _ := strings.Cut(field, "="); c.streams[stream][key] != value {
			t.Errorf("%s: stream %s has %s=%s, want %s", c.path, stream, key, c.streams[stream][key], value)
		}
	}
}

// wantDuration allows for the block of sound that an encoder adds at each end.
func (c clip) wantDuration(t *testing.T, seconds float64) {
	t.Helper()
	if !(math.Abs(c.duration-seconds) < 0.05) {
		t.Errorf("%s lasts %g s, want %g", c.path, c.duration, seconds)
	}
}
