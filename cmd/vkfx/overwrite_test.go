package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// saveInputs fills a new working folder, and then runs a script there.
func saveInputs(t *testing.T, script string) {
	t.Helper()
	inTempDir(t)
	saveSpeckled(t, "f%d.png", 1, 12)
	saveSpeckled(t, "m%d.png", 1, 12)
	savePNG(t, "a.png", speckled(20, 16, 16))
	savePNG(t, "in/a.png", speckled(21, 16, 16))
	frames := make([][]byte, 12)
	for i := range frames {
		frames[i] = randomBytes(byte(i), 16*16*3)
	}
	writeFile(t, "in.y4m", y4mStream("W16 H16 F25:1 C444", frames...))
	writeFile(t, "look.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
	writeFile(t, "look.toml", "[[pass]]\neffects = 'lut=look.cube'\n")
	writeFile(t, "s.comp", "#version 450\n#include \"vkfx.glsl\"\n#include \"part.glsl\"\n")
	writeFile(t, "part.glsl", "vec4 effect(ivec2 p) { return sampleAt(uvOf(p)); }\n")
	runShell(t, "set -e; "+script).succeeds(t)
}

const aFolder = "a folder"

// snapshot returns all that is in the working folder: each file's content, and each link's target.
func snapshot(t *testing.T) map[string]string {
	t.Helper()
	all := map[string]string{}
	check(t, filepath.WalkDir(".", func(path string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case e.Type().IsRegular():
			all[path] = string(readFile(t, path))
		case e.IsDir():
			all[path] = aFolder
		default:
			all[path], err = os.Readlink(path)
		}
		return err
	}))
	return all
}

func TestNoRunWritesOverWhatItReads(t *testing.T) {
	const (
		outZ   = "mkdir out; cp a.png out/z.png; "
		masked = "apply -e gaussian=2,within --input mask="
	)
	for _, c := range []struct{ name, setUp, args, names string }{
		{"input links to its output", outZ + "ln -s ../out/z.png in", "apply in out", "out/z.png"},
		{"output links to its input", "mkdir out; cp a.png in/z.png; ln -s ../in/z.png out", "apply in out", "out/z.png"},
		{"input links to another's output", "mkdir out; cp a.png out; ln -s ../out/a.png in/z.png", "apply in out", "in/z.png"},
		{"that output is yet to be made", "mkdir out; ln -s ../out/a.png in/z.png", "apply in out", "in/z.png"},
		{"so is its folder", "ln -s ../out/a.png in/z.png", "apply in out", "in/z.png"},
		{"skipping does not save it", "ln -s ../out/a.png in/z.png", "apply --skip-existing in out", "in/z.png"},
		{"in another shard of a folder", outZ + "ln -s ../out/z.png in", "apply --shard 1/2 in out", "out/z.png"},
		{"hard link", "mkdir out; ln in/a.png out", "apply in out", "out/a.png"},
		{"linked folder", "ln -s in out", "apply in out", "out"},
		{"through a new folder", "", "apply in new/../in", "new/../in"},
		{"folder with everything skipped", "", "apply --skip-existing in in", "in"},
		{"mask", outZ + "cp a.png in/z.png", masked + "out/z.png in out", "out/z.png"},
		{"mask under a changed extension", outZ + "cp a.png in/z.webp", masked + "out/z.png in out", "out/z.png"},
		{"mask's channel", outZ + "cp a.png in/z.png", masked + "out/z.png#A in out", "out/z.png"},

		{"later frame", "", "apply f%d.png f1%d.png", "f11.png"},
		{"first shard", "", "apply --shard 1/4 f%d.png f1%d.png", "f11.png"},
		{"last shard", "", "apply --shard 4/4 f%d.png f1%d.png", "f11.png"},
		{"frames through a new folder", "", `apply f%d.png "$PWD/new/../f1%d.png"`, "f11.png"},
		{"frames with everything skipped", "", "apply --skip-existing f%d.png ./f%d.png", "f%d.png"},
		{"mask frames", "", masked + "m%d.png f%d.png m1%d.png", "m11.png"},
		{"video", "ffmpeg -v error -i in.y4m -c:v ffv1 in.mkv", masked + "m%d.png in.mkv m1%d.png", "m11.png"},
		{"stream past its real end", "cp a.png o500.png", masked + "o500.png - o%d.png <in.y4m", "o500.png"},
		{"stream named as a still", "cp in.y4m o2.png", "apply o2.png o%d.png", "o2.png"},
		{"frame links to the stream", "ln -s in.y4m o7.png", "apply in.y4m o%d.png", "o7.png"},
		{"frame is standard input", "ln in.y4m o7.png", "apply - o%d.png <in.y4m", "standard input"},
		{"mask frame links to one to come", "ln -sf out/3.png m9.png", masked + "m%d.png in.y4m out/%d.png", "m9.png"},
		{"standard output is a frame", "", "apply f%d.png - >>f7.png", "f7.png"},
		{"standard output by name", "", "apply in.y4m /dev/stdout >>in.y4m", "in.y4m"},
		{"mask on standard input", "", masked + "- f1.png a.png <a.png", "a.png"},

		{"table", "", "apply -e lut=look.cube --raw rgba a.png look.cube", "look.cube"},
		{"preset", "", "apply -p look.toml --raw rgba a.png look.toml", "look.toml"},
		{"preset's table", "ln -s look.cube o.png", "apply -p look.toml a.png o.png", "look.cube"},
		{"shader", "", "apply -e shader=s.comp --raw rgba a.png s.comp", "s.comp"},
		{"include", "", "apply -e shader=s.comp a.png - >>part.glsl", "part.glsl"},
		{"chart", "", "bench -p look.toml --svg look.toml", "look.toml"},
		{"chart over the other chain", "", "bench -e copy --against lut=look.cube --svg look.cube", "look.cube"},
		{"timings", "", "bench -e lut=look.cube >>look.cube", "look.cube"},
		{"plan", "", "graph -p look.toml >>look.toml", "look.toml"},
	} {
		t.Run(c.name, func(t *testing.T) {
			saveInputs(t, c.setUp)
			before := snapshot(t)
			runShell(t, `"$VKFX" `+c.args).says(t, 2, "both an input and the output", c.names)
			if diff := cmp.Diff(before, snapshot(t)); diff != "" {
				t.Errorf("files changed:\n%s", diff)
			}
		})
	}
}

func TestHarmlessRunsAreDone(t *testing.T) {
	const masked = "-e gaussian=2,within --input mask="
	for _, c := range []struct{ name, setUp, args, writes string }{
		{"link to a third folder", "mkdir third out; mv in/a.png third; ln -s ../third/a.png in; cp a.png out", "in out", "out/a.png"},
		{"mask under another name", "mkdir out; cp a.png out/mask.png", masked + "out/mask.png in out", "out/a.png"},
		{"folder inside the input", "", "in in/out", "in/out in/out/a.png"},
		{"frames that stop short", "rm f[3-9].png f1?.png", "f%d.png f1%d.png", "f11.png f12.png"},
		{
			"mask before a stream's first frame", "cp a.png o0.png; ffmpeg -v error -i in.y4m -frames:v 1 one.y4m",
			masked + "o0.png one.y4m o%d.png", "o1.png",
		},
		{"still has one frame", "cp a.png o2.png", "o2.png o%d.png", "o1.png"},
		{
			"mask is skipped", "mkdir out; cp a.png out/z.png; cp a.png in/z.png",
			"--skip-existing " + masked + "out/z.png in out", "out/a.png",
		},
		{"standard input is not read", "", "f1.png a.png <a.png", "a.png"},
	} {
		t.Run(c.name, func(t *testing.T) {
			saveInputs(t, c.setUp)
			before := snapshot(t)
			runShell(t, `"$VKFX" apply `+c.args).succeeds(t)
			after := snapshot(t)
			for path := range strings.FieldsSeq(c.writes) {
				if after[path] == before[path] {
					t.Errorf("%s was not written", path)
				}
				before[path] = after[path]
			}
			if diff := cmp.Diff(before, after); diff != "" {
				t.Errorf("other files changed:\n%s", diff)
			}
		})
	}
}
