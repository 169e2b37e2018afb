package main

import (
	"encoding/json"
	"encoding/xml"
	"regexp"
	"strings"
	"testing"
)

func vkfxBench(t *testing.T, args ...string) result {
	t.Helper()
	return vkfx(t, nil, append([]string{"bench", "--validate", "--frames", "11"}, args...)...)
}

func TestBenchReportsEachDispatchAtEachSize(t *testing.T) {
	inTempDir(t)
	type row struct {
		Name      string
		Median    float64 `json:"median_ms"`
		P95       float64 `json:"p95_ms"`
		Bytes     int
		CopyRatio float64 `json:"copy_ratio"`
	}
	var report struct {
		Results []struct {
			Width       int
			Dispatches  []row
			Total, Wall row
		}
	}
	check(t, json.Unmarshal(vkfxBench(t, "-e", "gaussian=1", "--sizes", "64x32,128x32", "--json", "--svg", "chart.svg").succeeds(t), &report))
	if len(report.Results) != 2 {
		t.Fatalf("%d results", len(report.Results))
	}
	for i, r := range report.Results {
		// Each pass touches an RGBA8 frame and an image of halves.
		if r.Width != 64<<i || len(r.Dispatches) != 2 || r.Dispatches[1].Name != "gaussian.y" || r.Total.Bytes != 2*12*32*r.Width ||
			r.Total.Median <= 0 || r.Total.P95 < r.Total.Median || r.Total.CopyRatio <= 0 || r.Wall.Median < r.Total.Median {
			t.Errorf("result %d is %+v", i, r)
		}
	}
	var chart struct {
		Text []string `xml:"text"`
	}
	check(t, xml.Unmarshal(readFile(t, "chart.svg"), &chart))
	if !strings.Contains(strings.Join(chart.Text, "\n"), "gaussian=1 at 128x32") {
		t.Errorf("the chart says %q", chart.Text)
	}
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
	if out := string(vkfxBench(t, append(args, "1e9")...).succeeds(t)); !strings.Contains(out, "pixels differ by up to 127.50/255") {
		t.Errorf("got %s", out)
	}
	vkfxBench(t, append(args, "1e-9")...).says(t, 1, "past the limit")
	vkfxBench(t, "--fail-if-slower", "2").says(t, 2, "needs --against")
}
