//go:build cgo && linux

package doctest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/programtest"
)

// makeInputs writes the files that the pages' examples read.
const makeInputs = `
ff() { ffmpeg -v error -f lavfi -i testsrc2=s=160x90:d=0.12 "$@"; }
ff -f lavfi -i sine=d=0.12 -pix_fmt yuv420p in.mp4 -c:v prores_ks -c:a pcm_s16le master.mov shot_%04d.png z_%04d.png
mkdir photos
for name in in logo skin depth photos/a photos/b; do cp shot_0001.png $name.png; done
oiiotool --pattern constant:color=2,1,.5,1,3,1,0 32x18 7 --chnames R,G,B,A,Z,Vector.X,Vector.Y -o shot.0001.exr
`

// An example is a shell script from a page, with the files that the page has shown since the last script.
type example struct {
	files          map[string]string
	script, prints string
	leads          bool // whether it comes before the page's second section
}

// examples reads a page's fenced blocks by these rules:
//
//   - An sh block is run, unless a comment "<!-- not run: REASON -->" introduces it.
//   - A text block is all that the sh block before it prints. Spacing is ignored, and "..." matches anything.
//   - Any other block is saved as a file if its introduction ends with "`NAME.EXT`:".
//     A Go block without a name is added to the last Go file that was named.
func examples(page string) (all []example) {
	fileName := regexp.MustCompile("`(\\w+\\.\\w+)`:$")
	files, goFile := map[string]string{}, ""
	for _, at := range codeBlock.FindAllStringIndex(page, -1) {
		block := codeBlock.FindStringSubmatch(page[at[0]:at[1]])
		introduction, language, text := block[1], block[2], block[3]
		name := fileName.FindStringSubmatch(introduction)
		switch {
		case strings.HasPrefix(introduction, "<!-- not run: "):
		case language == "sh":
			all = append(all, example{files: files, script: text, leads: strings.Count(page[:at[0]], "\n## ") < 2})
			files = map[string]string{}
		case language == "text":
			all[len(all)-1].prints = text
		case name != nil:
			files[name[1]] = text
			if language == "go" {
				goFile = name[1]
			}
		case language == "go" && goFile != "":
			files[goFile] += "\n" + text
		}
	}
	return all
}

func matches(printed, want string) bool {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(squeeze(want)), `\.\.\.`, ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString(squeeze(printed))
}

func shell(t *testing.T, folder, script string) (printed string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", script)
	cmd.Dir = folder
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\nfailed with %v:\n%s", script, err, out)
	}
	return string(out)
}

// providePython stands in for installing the wheel, which cmd/libvkfx's test does. Debian's Python is the one with numpy.
func providePython(t *testing.T, clone string) {
	t.Helper()
	folder := t.TempDir()
	shell(t, folder, `ln -s /usr/bin/python3 .
		go -C "$CLONE" build -buildmode=c-shared -ldflags -s -o "$PWD/libvkfx.so" ./cmd/libvkfx`)
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
	t.Setenv("PYTHONPATH", filepath.Join(clone, "python"))
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	t.Setenv("VKFX_LIBRARY", filepath.Join(folder, "libvkfx.so"))
}

func TestExamples(t *testing.T) {
	clone, _ := filepath.Abs(root)
	bin, inputs := t.TempDir(), t.TempDir()
	shell(t, clone, "go build -o '"+bin+"' ./cmd/vkfx ./cmd/vkfx-view")
	shell(t, inputs, makeInputs)
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("CLONE", clone)
	t.Setenv("DISPLAY", programtest.Xvfb(t))
	// The build above has fetched the tutorial's modules. A new module also reads the go.mod of those that it does not use.
	shell(t, clone, "go mod graph")
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOSUMDB", "off")

	for _, path := range pages() {
		name := filepath.Base(path)
		if name == "architecture.md" || name == "CHANGELOG.md" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			all := examples(read(t, path))
			if len(all) == 0 || !all[0].leads || all[0].prints == "" {
				t.Fatal("the page does not start with an sh block and a text block of what that prints")
			}
			if name == "recipes.md" {
				all = all[:1] // TestRecipes in cmd/vkfx runs the rest on a longer clip.
			}
			if name == "python.md" {
				providePython(t, clone)
			}
			folder := t.TempDir()
			shell(t, folder, "cp -R '"+inputs+"'/. .")
			for _, e := range all {
				for file, text := range e.files {
					if err := os.WriteFile(filepath.Join(folder, file), []byte(text), 0o666); err != nil {
						t.Fatal(err)
					}
				}
				if printed := shell(t, folder, e.script); e.prints != "" && !matches(printed, e.prints) {
					t.Errorf("%s\nprinted:\n%s\nbut the page says:\n%s", e.script, printed, e.prints)
				}
			}
		})
	}
}
