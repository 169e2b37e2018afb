package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"image"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/bench"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/passes"
)

func vkfxBench(t *testing.T, args ...string) result {
	t.Helper()
	return vkfx(t, nil, append([]string{"bench", "--validate", "--frames", "11"}, args...)...)
}

func TestBenchReportsEachDispatchAtEachSize(t *testing.T) {
	inTempDir(t)
	report := benchJSON(t, "-e", "gaussian=1", "--sizes", "64x32,128x32", "--svg", "chart.svg")
	if len(report.Results) != 2 {
		t.Fatalf("%d results", len(report.Results))
	}
	for i, r := range report.Results {
		// Each pass touches an RGBA8 frame and an image of halves.
		if r.Width != 64<<i || len(r.Dispatches) != 2 || r.Dispatches[1].Name != "gaussian.y" || r.Total.Bytes != 2*12*32*r.Width ||
			r.Total.Median <= 0 || r.Total.P95 < r.Total.Median || r.Total.CopyRatio <= 0 || r.Wall.Median <= 0 ||
			r.Stream <= 0 || len(r.Samples) != 11 {
			t.Errorf("result %d is %+v", i, r)
		}
	}
	var chart struct {
		Text []string `xml:"text"`
	}
	check(t, xml.Unmarshal(readFile(t, "chart.svg"), &chart))
	wantText(t, "the chart", strings.Join(chart.Text, "\n"), "gaussian=1 at 128x32")
}

func TestBenchWritesLinesForBenchstat(t *testing.T) {
	out := vkfxBench(t, "-e", "gaussian = 1", "--size", "64x32", "--go").succeeds(t)
	if lines := regexp.MustCompile(`(?m)^Benchmark\S+ 1 \d+ ns/op [\d.]+ MB/s \d+ wall-ns/op$`).FindAll(out, -1); len(lines) != 11 {
		t.Errorf("%d lines in %s", len(lines), out)
	}
}

// The gates are so wide that no speed is being tested.
func TestBenchAgainstAnotherChain(t *testing.T) {
	args := []string{"-e", "color=0", "--against", "color=0:contrast=0", "--size", "64x32", "--fail-if-slower"}
	vkfxBench(t, append(args, "1e9")...).prints(t, "pixels differ by up to 127.50/255")
	vkfxBench(t, append(args, "1e-9")...).says(t, 1, "past the limit")
	vkfxBench(t, "--fail-if-slower", "2").says(t, 2, "needs --against")
}

type benchRow struct {
	Name      string
	Median    float64 `json:"median_ms"`
	P95       float64 `json:"p95_ms"`
	Compile   float64 `json:"compile_ms"`
	Bytes     int
	CopyRatio float64 `json:"copy_ratio"`
}

// benchReport is what these tests read of the JSON.
type benchReport struct {
	Format  string
	Results []struct {
		Chain         string
		Width, Height int
		Dispatches    []benchRow
		Total, Wall   benchRow
		Error         string
		Rank          int
		Samples       []float64 `json:"samples_ms"`
		Largest       float64   `json:"max_difference"`
		Relay         benchRow  `json:"output_copy"`
		Stream        float64   `json:"stream_fps"`
	}
	Comparisons []struct {
		Against string
		Largest float64 `json:"max_difference"`
		PSNR    float64 `json:"psnr_db"`
	}
}

func benchJSON(t *testing.T, args ...string) (report benchReport) {
	t.Helper()
	check(t, json.Unmarshal(vkfxBench(t, append(args, "--json")...).succeeds(t), &report))
	return report
}

// greyPNG writes a picture of one value.
func greyPNG(t *testing.T, path string, value byte) {
	t.Helper()
	vkfxApply(t, bytes.Repeat([]byte{value}, 3*40*30), "--raw", "rgb24", "--size", "40x30", "-", path).succeeds(t)
}

func TestBenchOnAUsersPicture(t *testing.T) {
	inTempDir(t)
	greyPNG(t, "in.png", 102)
	greyPNG(t, "z.png", 200)
	writeFile(t, "dark.toml", "version = 1\n[[pass]]\neffects = 'color=0.75'\n")
	// 0.4 against 0.3 in every sample.
	r := benchJSON(t, "-e", "copy", "--against", "dark.toml", "in.png")
	c := r.Comparisons[0]
	if r.Results[0].Width != 40 || r.Results[0].Height != 30 || !near(c.Largest, 25.5, 0.01) || !near(c.PSNR, 20, 0.01) {
		t.Errorf("got %+v", r)
	}
	r = benchJSON(t, "-e", "sss", "--against", "toon", "--input", "depth=z.png", "--size", "20x10", "--raw", "yuv420p", "in.png")
	if r.Results[0].Width != 20 || r.Results[1].Chain != "toon" || !strings.HasPrefix(r.Format, "yuv420") {
		t.Errorf("got %+v", r)
	}
	vkfxBench(t, "-e", "sss", "in.png").says(t, 2, "--input depth=FILE")
	vkfxBench(t, "-e", "copy", "none.png").says(t, 1, "none.png")
	vkfxBench(t, "-e", "copy", "--against", "none.toml").says(t, 1, "none.toml")
	for _, flag := range []string{"--trace", "--report", "--svg"} {
		vkfxBench(t, "-e", "sss", "--input", "depth=z.png", "in.png", flag, "z.png").says(t, 2, "both an input")
	}
	vkfxBench(t, "--trace", "same", "--svg", "same").says(t, 2, "of their own")
}

func TestBenchRowsHaveUniqueNamesAndCompileTimes(t *testing.T) {
	r := benchJSON(t, "-e", "edge,edge,edge", "--against", "edge,edge,edge", "--size", "64x32")
	var names []string
	for _, d := range r.Results[0].Dispatches {
		names = append(names, d.Name)
		if d.Compile <= 0 {
			t.Errorf("%s has no compile time", d.Name)
		}
	}
	if !slices.Equal(names, []string{"edge", "edge #2", "edge #3"}) || r.Results[0].Chain == r.Results[1].Chain {
		t.Errorf("got %+v", r.Results)
	}
}

func TestBenchWritesATimeline(t *testing.T) {
	inTempDir(t)
	vkfxBench(t, "-e", "edge,sharpen", "--size", "64x32", "--trace", "trace.json").succeeds(t)
	var trace struct {
		TraceEvents []struct {
			Name, Cat, Ph string
			TS, Dur       int64
		}
	}
	check(t, json.Unmarshal(readFile(t, "trace.json"), &trace))
	var frameEnd, partEnd int64
	counts := map[string]int{}
	for _, e := range trace.TraceEvents {
		counts[e.Name]++
		if e.Cat == "frame" {
			partEnd, frameEnd = frameEnd, e.TS+e.Dur
		}
		// Perfetto drops spans that overlap without nesting.
		if e.Ph != "X" || e.TS < partEnd || e.TS+e.Dur > frameEnd {
			t.Fatalf("%+v lies outside %d to %d", e, partEnd, frameEnd)
		} else if e.Cat != "frame" {
			partEnd = e.TS + e.Dur
		}
	}
	if counts["sharpen"] != 11 || counts["edge,sharpen at 64x32"] != 11 {
		t.Errorf("the spans are %v", counts)
	}
}

func TestAReportSaysWhyADeviceFailed(t *testing.T) {
	inTempDir(t)
	submissions := 0
	vk.Intercept.Store(new(func(command string) vk.Result {
		if command == "vkQueueSubmit" {
			submissions++
			if submissions > 20 {
				return vk.ErrorDeviceLost
			}
		}
		return vk.Success
	}))
	defer vk.Intercept.Store(nil)
	vkfx(t, nil, "bench", "--report", "report.txt").says(t, 1, "device lost")
	text := string(readFile(t, "report.txt"))
	if !regexp.MustCompile(`(?s)"driver": .*ok +gpu .* copy\n.*FAILED: .*device lost`).MatchString(text) {
		t.Errorf("the report is %s", text)
	}
}

func TestLaterRunsPickUpWhatTuneStored(t *testing.T) {
	inTempDir(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	r := vkfx(t, nil, "tune", "--validate", "--seconds", "0.01", "--size", "64x36")
	found := regexp.MustCompile(`(?s)BEFORE ms +AFTER ms.*gaussian=4.*the result is in (.*)\n`).FindStringSubmatch(r.stdout)
	if r.status != 0 || found == nil {
		t.Fatalf("got %+v", r)
	}
	path := found[1]
	var settings compute.Settings
	check(t, json.Unmarshal(readFile(t, path), &settings))
	store := func(change func(*compute.Settings)) []byte {
		s := settings
		s.Knobs = map[string]int{"separable.method": 2}
		change(&s)
		text, err := json.Marshal(s)
		check(t, err)
		writeFile(t, path, text)
		return text
	}
	graph := func(args ...string) result {
		return vkfx(t, nil, append([]string{"graph", "--stats", "-e", "gaussian=1"}, args...)...)
	}

	sound := store(func(*compute.Settings) {})
	graph().prints(t, "[separable/bothaxes]")
	graph("--kernels", "cpu").prints(t, "[separable/sliding]")
	out := string(vkfxBench(t, "-e", "gaussian=1", "--size", "64x36").succeeds(t))
	if !strings.Contains(out, "as vkfx tune set it") || strings.Contains(out, "gaussian.x") {
		t.Errorf("bench gives %s", out)
	}

	writeFile(t, "in.raw", make([]byte, 16))
	for name, c := range map[string]struct {
		spoil func()
		want  string
	}{
		"another driver":  {func() { store(func(s *compute.Settings) { s.Driver += ".1" }) }, "stale"},
		"another version": {func() { store(func(s *compute.Settings) { s.Version = "v0.0.1" }) }, "stale"},
		"other kernels":   {func() { store(func(s *compute.Settings) { s.Kernels = "" }) }, "stale"},
		"a wild value":    {func() { store(func(s *compute.Settings) { s.Knobs["rows.width"] = 0 }) }, "rows.width is 0"},
		"cut off":         {func() { writeFile(t, path, sound[:40]) }, "damaged"},
		"null":            {func() { writeFile(t, path, []byte("null")) }, "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			c.spoil()
			applyLine(t, "--raw rgba --size 2x2 in.raw -").says(t, 0, "warning", path, c.want)
		})
	}
	for _, seconds := range []string{"0", "-1", "NaN", "1e99"} {
		vkfx(t, nil, "tune", "--seconds", seconds).says(t, 2, "--seconds")
	}
}

// BenchmarkY4M reports the rate of vkfx apply from one 1080p Y4M file to another,
// start-up included, over the rate that vkfx bench gives for the same frames.
func BenchmarkY4M(b *testing.B) {
	const text, frames = "color,bloom", 200
	dev, err := device.Open(device.Options{})
	check(b, err)
	defer func() { check(b, dev.Close()) }()
	l := compute.Layout{Size: image.Pt(1920, 1080), Format: compute.YUV420}
	inputs, err := bench.Inputs(b.Context(), dev, l)
	check(b, err)
	in, out := filepath.Join(b.TempDir(), "in.y4m"), filepath.Join(b.TempDir(), "out.y4m")
	sink, err := media.NewY4MSink(in, nil, media.Info{Layout: l, Rate: media.Ratio{Num: 25, Den: 1}}, 0)
	check(b, err)
	for range frames {
		check(b, sink.Write(b.Context(), inputs[compute.Color], media.Stamp{}))
	}
	check(b, sink.Commit(b.Context()))
	chain, err := passes.Parse(text)
	check(b, err)

	var alone, streamed float64 // milliseconds a frame, summed
	config := bench.Config{Subjects: []bench.Subject{{Build: chain.Build}}, Layout: l, Sizes: []image.Point{l.Size}, Rounds: 11}
	for b.Loop() {
		report, err := bench.Run(b.Context(), dev, config)
		check(b, err)
		start := time.Now()
		if run(b.Context(), []string{"apply", "-e", text, in, out}, nil, io.Discard, os.Stderr) != 0 {
			b.FailNow()
		}
		alone, streamed = alone+1000/report.Results[0].Stream, streamed+time.Since(start).Seconds()*1000/frames
		check(b, os.Remove(out))
	}
	b.ReportMetric(1000*float64(b.N)/streamed, "frames/s")
	b.ReportMetric(alone/streamed, "apply/bench")
}
