package main

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/discrete"
)

func TestASweepRanksItsVariantsAndGoesOnPastOneThatFails(t *testing.T) {
	inTempDir(t)
	greyPNG(t, "in.png", 102)
	args := []string{"-e", "color={b}:contrast={c}", "--sweep", "b=1, 0.75,dark", "--sweep", "c=1,1", "in.png"}
	var chains []string
	var ranks []int
	for i, r := range benchJSON(t, append(args, "--svg", "chart.svg")...).Results {
		chains, ranks = append(chains, r.Chain), append(ranks, r.Rank)
		if failed := i >= 4; failed != strings.Contains(r.Error, "dark") || !failed && !near(r.Largest, 25.5*float64(i/2), 0.01) {
			t.Errorf("result %d is %+v", i, r)
		}
	}
	slices.Sort(ranks)
	want := []string{"color=1:contrast=1", "color=0.75:contrast=1", "color=dark:contrast=1"}
	if !slices.Equal(slices.Compact(chains), want) || !slices.Equal(ranks, []int{0, 0, 1, 2, 3, 4}) {
		t.Errorf("the chains are %q, with the ranks %v", chains, ranks)
	}
	var chart struct {
		Text []string `xml:"text"`
	}
	check(t, xml.Unmarshal(readFile(t, "chart.svg"), &chart))
	wantText(t, "the chart", strings.Join(chart.Text, "\n"), "color=0.75:contrast=1 at 40x30", "x the fastest", "dark")

	r := vkfxBench(t, append(args, "--tolerance", "25")...)
	r.says(t, 1, "color=0.75:contrast=1", "25.50 steps")
	if !regexp.MustCompile(`(?s)RANK.*\n  1 .*\n  4 .*\n  - +color=dark:contrast=1 fails: `).MatchString(r.stdout) {
		t.Errorf("the table is %s", r.stdout)
	}
	vkfxBench(t, "-e", "color={b}", "--sweep", "b=dark,1", "in.png", "--tolerance", "9").says(t, 1, "to compare with", "dark")
	vkfxBench(t, "-e", "color={b}", "--sweep", "b=dark,dim").says(t, 2, "dark")
}

func TestAMalformedSweepIsRefused(t *testing.T) {
	many := "=" + strings.Repeat("1,", 32) + "1"
	for sweeps, cause := range map[string]string{
		"a":                      "write NAME=a,b,c",
		"=1":                     "write NAME=a,b,c",
		"a}{b=1":                 "write NAME=a,b,c",
		"a=":                     "value 1 is empty",
		"a=1,,2":                 "value 2 is empty",
		"a=1 a=2":                "{a} is swept already",
		"a=1":                    "add --sweep b=",
		"a=1 b=1 c=1":            "has no {c}",
		"a" + many + " b" + many: "1089 variants, past the limit of 1024",
	} {
		args := []string{"-e", "color={a}:contrast={b}"}
		for sweep := range strings.FieldsSeq(sweeps) {
			args = append(args, "--sweep", sweep)
		}
		vkfxBench(t, args...).says(t, 2, cause)
	}
	vkfxBench(t, "--sweep", "a=1").says(t, 2, "need a chain")
	vkfxBench(t, "-e", "copy", "--tolerance", "1").says(t, 2, "needs --against or --sweep")
	vkfxBench(t, "--max-noise", "0").says(t, 2, "percentage")
}

func TestEveryRivalIsMeasuredAndItsPictureChecked(t *testing.T) {
	args := []string{"-e", "copy", "--size", "32x16", "--against", "copy", "--against"}
	c := benchJSON(t, append(args, "copy", "--tolerance", "0")...).Comparisons
	if len(c) != 2 || c[0].Against != "copy #2" || c[1].Against != "copy #3" {
		t.Errorf("got %+v", c)
	}
	vkfxBench(t, append(args, "scale=16", "--tolerance", "255")...).says(t, 1, "scale=16", "differs in size")
}

func TestTheToleranceSeesPastWhiteInFloatFrames(t *testing.T) {
	inTempDir(t)
	writeFile(t, "flat.comp", `#include "vkfx.glsl"
		layout(push_constant) uniform Parameters { float level; };
		vec4 mapPixel(vec4 c, ivec2 p) { return vec4(vec3(level), 1); }`)
	vkfxBench(t, "-e", "shader=flat.comp:level={l}", "--sweep", "l=2,4", "--raw", "rgbaf32le", "--size", "8x8", "--tolerance", "1").
		says(t, 1, "level=4", "past the tolerance")
}

func TestSamplingStopsWhenTheNoiseIsLowOrTheTimeIsUp(t *testing.T) {
	for _, stop := range [][]string{{"--max-noise", "100%", "--seconds", "3600"}, {"--max-noise", "1e-9", "--seconds", "1e-9"}} {
		args := append([]string{"bench", "-e", "copy", "--size", "32x16"}, stop...)
		want := `from \d+ samples`
		if stop[3] == "1e-9" {
			want = "from 11 samples"
		}
		if out := vkfx(t, nil, args...).succeeds(t); !regexp.MustCompile(want).Match(out) {
			t.Errorf("%q gives %s", stop, out)
		}
	}
}

func TestTheCopyAfterAPlainShaderIsNotInItsTotal(t *testing.T) {
	inTempDir(t)
	writeFile(t, "plain.comp", `#version 450
		layout(local_size_x = 8, local_size_y = 8) in;
		layout(binding = 0) uniform sampler2D source;
		layout(binding = 1, rgba16f) writeonly uniform image2D target;
		void main() { imageStore(target, ivec2(gl_GlobalInvocationID), texelFetch(source, ivec2(gl_GlobalInvocationID), 0)); }`)
	r := benchJSON(t, "-e", "shader=plain.comp", "--size", "32x16").Results[0]
	if len(r.Dispatches) != 1 || r.Total.Median != r.Dispatches[0].Median || r.Relay.Median <= 0 {
		t.Errorf("got %+v", r)
	}
	// The user's own effect counts, though it runs in that copy.
	if r := benchJSON(t, "-e", "shader=plain.comp,color=0.5", "--size", "32x16").Results[0]; len(r.Dispatches) != 2 {
		t.Errorf("got %+v", r)
	}
}

func TestBenchGivesOnlyTotalsWhereTimestampsDoNotSeparate(t *testing.T) {
	discrete.GPU{FlatTimestamps: true}.Use(t)
	out := vkfxBench(t, "-e", "edge,sharpen", "--size", "64x32").succeeds(t)
	if !regexp.MustCompile(`(?s)cannot separate.*\n  edge +0\.0 +[\d.]+\n.*total +[\d.]*[1-9]`).Match(out) {
		t.Errorf("got %s", out)
	}
}

func TestABaselineGatesByTheRatioToACopy(t *testing.T) {
	inTempDir(t)
	run := func(args ...string) result {
		return vkfxBench(t, append([]string{"-e", "edge", "--size", "32x16"}, args...)...)
	}
	saved := string(run("--json").succeeds(t))
	with := func(pattern, replacement string) []string {
		writeFile(t, "base.json", regexp.MustCompile(pattern).ReplaceAllString(saved, replacement))
		return []string{"--baseline", "base.json", "--fail-if-slower", "1000"}
	}
	run(with(`^`, "\ufeff")...).prints(t, "the time of its baseline")
	run(with(`"copy_ratio": [^,\n]+`, `"copy_ratio": 1e-9`)...).says(t, 1, "its baseline, past the limit")
	run(with(`"chain": "edge"`, `"chain": "renamed"`)...).prints(t, "the time of its baseline")
	run(append(with(`"chain": "edge"`, `"chain": "renamed"`), "--against", "copy")...).says(t, 1, "no row for any")
	run(append(with(`^`, ""), "--against", "copy")...).says(t, 0, "warning", "no row for copy at 32x16")
	run(append(with(`^`, ""), "--svg", "base.json")...).says(t, 2, "both an input")
	for pattern, c := range map[string][2]string{
		`(?s)"results".*`:       {"", "is damaged"},
		`(?s).+`:                {"[]", "is damaged"},
		`"copy_ratio"`:          {`"other"`, "ratio to a copy"},
		`"version": 1`:          {`"version": 2`, "has version 2"},
		`"version": 1,`:         {"", "has no version"},
		`"type": "\w+"`:         {`"type": "virtual"`, "another kind of device"},
		`"format": "[a-z0-9]+"`: {`"format": "nv12"`, "is of nv12 frames"},
	} {
		run(with(pattern, c[0])...).says(t, 1, "base.json", c[1])
	}
}

// This is the least that a baseline of version 1 holds, and every later release must read it.
func TestABaselineOfVersion1Opens(t *testing.T) {
	inTempDir(t)
	discrete.GPU{}.Use(t)
	writeFile(t, "base.json", `{"version": 1, "device": {"name": "a card", "type": "discrete"}, "format": "rgba8", "results": [
		{"chain": "edge", "width": 32, "height": 16, "total": {"copy_ratio": 1e9}, "copy_ratio_noise": 0.02},
		{"chain": "edge", "width": 64, "height": 16, "total": {"copy_ratio": 1e-9}, "copy_ratio_noise": 0.02}]}`)
	vkfxBench(t, "-e", "edge", "--sizes", "32x16,64x16", "--baseline", "base.json", "--fail-if-slower", "1").says(t, 1, "at 64x16")

	writeFile(t, "base.json", strings.Replace(string(readFile(t, "base.json")), `"edge", "width": 64`, `"gone", "width": 32`, 1))
	r := vkfxBench(t, "-e", "{e}", "--sweep", "e=edge,gone", "--size", "32x16", "--baseline", "base.json", "--fail-if-slower", "1")
	if r.status != 1 || !strings.Contains(r.stderr, "gone at 32x16 has no time") {
		t.Errorf("a variant that has stopped working gives %+v", r)
	}
}
