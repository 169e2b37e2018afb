//go:build cgo && linux

package main

import (
	"bytes"
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/programtest"
	"github.com/vkfx/vkfx/internal/testkit/promise"
)

// A buildDir is a folder that holds the library, the command and what is built against them.
type buildDir string

// run runs a script there, with the repository in $ROOT.
func (w buildDir) run(t *testing.T, stdin []byte, script string) (status int, stdout, stderr string) {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Stdin = string(w), bytes.NewReader(stdin)
	cmd.Env = append(os.Environ(), "ROOT="+root,
		"STRICT=-Wall -Wextra -Werror -pedantic -I"+root+"/include", "LINK=-L. -lvkfx -Wl,-rpath,"+string(w))
	return programtest.Run(t, cmd)
}

func (w buildDir) must(t *testing.T, stdin []byte, script string) string {
	t.Helper()
	status, out, said := w.run(t, stdin, script)
	if status != 0 {
		t.Fatalf("%s ended with %d:\n%.2000s%s", script, status, out, said)
	}
	return out
}

func TestTheLibrary(t *testing.T) {
	w := buildDir(t.TempDir())
	w.must(t, nil, `go -C "$ROOT" build -buildmode=c-shared -o "$PWD/libvkfx.so" ./cmd/libvkfx`)
	for name, test := range map[string]func(*testing.T){
		"exports": w.exports, "memory": w.memory, "checks": w.checks, "filter": w.filter, "host": w.host, "python": w.python,
	} {
		t.Run(name, test)
	}
}

func (w buildDir) exports(t *testing.T) {
	library, err := elf.Open(filepath.Join(string(w), "libvkfx.so"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = library.Close() }()
	symbols, _ := library.DynamicSymbols()
	var got, want []string
	for _, s := range symbols {
		if strings.HasPrefix(s.Name, "vkfx_") {
			got = append(got, s.Name)
		}
	}
	for _, found := range regexp.MustCompile(`(vkfx_\w+)\(`).FindAllStringSubmatch(strings.Join(declarations(t), "\n"), -1) {
		want = append(want, found[1])
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("the library has %q, and the header %q", got, want)
	}
}

func (w buildDir) checks(t *testing.T) {
	w.must(t, nil, `mkdir looks; printf 'LUT_1D_SIZE 2\n0 0 0\n.5 .5 .5' >looks/half.cube
		printf '\357\273\277edge,\r\n  lut=half.cube\r\n' >looks/chain.txt
		gcc -std=c99 $STRICT -include vkfx.h -include vulkan/vulkan.h -fsyntax-only "$ROOT/cmd/libvkfx/testdata/checks.c"
		g++ -std=c++11 $STRICT -x c++ -include vulkan/vulkan.h "$ROOT/cmd/libvkfx/testdata/checks.c" -o checks $LINK
		GOGC=off ./checks`)
}

func (w buildDir) memory(t *testing.T) {
	w.must(t, nil, `gcc -std=c99 $STRICT "$ROOT/cmd/libvkfx/testdata/memory.c" -o memory $LINK -lvulkan
		./memory; test ! -e unwanted`)
}

func (w buildDir) filter(t *testing.T) {
	w.must(t, nil, `gcc -std=c99 $STRICT "$ROOT/examples/c/filter.c" -o filter $LINK; go -C "$ROOT" build -o "$PWD/vkfx" ./cmd/vkfx`)
	frames := make([]byte, 5*4*37*23)
	_, _ = rand.NewChaCha8([32]byte{}).Read(frames) // it cannot fail
	for _, chain := range []string{
		"gaussian=2,motionblur,grain,scale=50,dither", "color=0.2@0s..1@0.1s,autoexposure=rise=0.1,vignette=0@1..1@5",
	} {
		want := w.must(t, frames, "./vkfx apply --raw rgba --size 37x23 -e "+chain+" - -")
		if got := w.must(t, frames, "./filter "+chain+" 37x23"); got != want || got == "" {
			t.Errorf("%s: the filter's %d bytes differ from the command's %d", chain, len(got), len(want))
		}
	}
	for args, want := range map[string]string{
		"gausian 37x23": "did you mean", "dof 37x23": "depth",
		"copy 37x24": "inside a frame", "copy 37": "usage", "copy 99999x1": "limit",
	} {
		status, _, said := w.run(t, frames, "./filter "+args)
		if status != 1 || !strings.Contains(said, want) || strings.Count(said, "\n") != 1 {
			t.Errorf("%s: got status %d and %q, want 1 and %q", args, status, said, want)
		}
	}
}

func (w buildDir) host(t *testing.T) {
	w.must(t, nil, `gcc -std=c99 $STRICT "$ROOT/examples/c/host.c" -o host $LINK -lvulkan`)
	status, picture, said := w.run(t, nil, "GOGC=off ./host 1000 validate")
	var grown int
	_, err := fmt.Sscanf(said, "peak memory grew by %d KiB", &grown)
	if err != nil || status != 0 || grown > 1024 || strings.Count(said, "\n") != 1 {
		t.Fatalf("the host ended with %d, and said %.2000s", status, said)
	}
	pixels, ok := bytes.CutPrefix([]byte(picture), []byte("P6\n127 72\n255\n"))
	if !ok || len(pixels) != 3*127*72 {
		t.Fatalf("the picture starts %.20q", picture)
	}
	lamp, glow, corner := pixels[3*(36*127+63):][:3], pixels[3*(28*127+63):][:3], pixels[:3]
	if lamp[0] < 250 || glow[0] < 100 || glow[0] <= glow[2] || corner[2] <= corner[0] {
		t.Errorf("the lamp is %v, its glow %v and a corner %v", lamp, glow, corner)
	}
}

// declarations lists the header's functions, types and constants, and each struct's members by their place.
func declarations(t *testing.T) (lines []string) {
	t.Helper()
	text, err := os.ReadFile("../../include/vkfx.h")
	if err != nil {
		t.Fatal(err)
	}
	code := regexp.MustCompile(`(?s)/\*.*?\*/|#ifdef __cplusplus.*?#endif|#[^\n]*`).ReplaceAllString(string(text), "")
	declaration := regexp.MustCompile(`\s*([^;{]*?)\s*(?:\{([^}]*)\}[^;]*)?;`)
	for _, found := range declaration.FindAllStringSubmatch(strings.Join(strings.Fields(code), " "), -1) {
		if found[2] == "" {
			lines = append(lines, found[1])
		}
		for i, part := range strings.FieldsFunc(strings.TrimSpace(found[2]), func(r rune) bool { return r == ',' || r == ';' }) {
			part = strings.TrimSpace(part)
			if found[1] != "enum" {
				part = fmt.Sprintf("%s member %02d: %s", found[1], i, part)
			}
			lines = append(lines, part)
		}
	}
	return lines
}

func TestPromisedNames(t *testing.T) { promise.Check(t, "../../api/libvkfx.txt", declarations(t), nil) }
