package main

import (
	"math"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/programtest"
)

// runTool runs ffmpeg or ffprobe, which must be installed and have no error to log.
func runTool(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	status, out, log := programtest.Run(t, exec.CommandContext(t.Context(), program, append([]string{"-v", "error"}, args...)...))
	if status != 0 || log != "" {
		t.Fatalf("%s %q: status %d: %s", program, args, status, log)
	}
	return []byte(out)
}

func runFFmpeg(t *testing.T, args string) []byte {
	t.Helper()
	return runTool(t, "ffmpeg", strings.Fields("-y "+args)...)
}

// withVideo moves the test to an empty folder, and runs ffmpeg there.
func withVideo(t *testing.T, args string) {
	t.Helper()
	inTempDir(t)
	runFFmpeg(t, args)
}

func rawFrames(t *testing.T, path string) []byte { return runFFmpeg(t, "-i "+path+" -f rawvideo -") }

// decodeRGBA returns all the frames as a player shows them.
func decodeRGBA(t *testing.T, path string) []byte {
	t.Helper()
	return runFFmpeg(t, "-i "+path+" -fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -")
}

// A clip is ffprobe's fields of a file's video ("v") and audio ("a"), and its frames' seconds.
type clip struct {
	name     string // for messages
	streams  map[string]map[string]string
	times    []float64
	duration float64
}

func probeClip(t *testing.T, path string) clip {
	t.Helper()
	c := clip{name: path, streams: map[string]map[string]string{}}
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

// applyToClip demands a silent run of [applyLine], and probes its output, which is the last word.
func applyToClip(t *testing.T, line string) clip {
	t.Helper()
	if r := applyLine(t, line); r.status != 0 || r.stderr != "" {
		t.Fatalf("%s: %+v", line, r)
	}
	c := probeClip(t, lastWord(line))
	c.name = line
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
			t.Errorf("%s: stream %s has %s=%s, want %s", c.name, stream, key, c.streams[stream][key], value)
		}
	}
}

// wantDuration allows for the block of sound that an encoder adds at each end.
func (c clip) wantDuration(t *testing.T, seconds float64) {
	t.Helper()
	if !(math.Abs(c.duration-seconds) < 0.05) {
		t.Errorf("%s lasts %g s, want %g", c.name, c.duration, seconds)
	}
}

// probeFields returns what ffprobe says of a file, a line for each stream.
func probeFields(t *testing.T, path, entries string) string {
	t.Helper()
	return strings.TrimSpace(string(runTool(t, "ffprobe", "-show_entries", entries, "-of", "compact", "file:"+path)))
}

func wantSameFields(t *testing.T, in, out, entries string) {
	t.Helper()
	wantEqual(t, in+" to "+out, probeFields(t, out, entries), probeFields(t, in, entries))
}
