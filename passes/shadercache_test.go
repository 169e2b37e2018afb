package passes_test

import (
	"crypto/sha256"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

// greyShaders has a shader of each kind, all of which give a grey of 0.4.
var greyShaders = map[string]string{
	"own":       "#include \"vkfx.glsl\"\nvec4 mapPixel(vec4 c, ivec2 p) { return vec4(vec3(0.4), 1); }",
	"mpv":       hook(onMain, "vec4(0.4)"),
	"Shadertoy": "void mainImage(out vec4 c, vec2 p) { c += 0.4; }",
}

// fillTheDisk has the compiler's output cut off, as on a full disk, until the returned function makes room.
func fillTheDisk(t *testing.T, room int) (makeRoom func()) {
	t.Helper()
	compiler, err := exec.LookPath("glslangValidator")
	if err != nil {
		t.Fatal(err)
	}
	script := fmt.Sprintf(`#!/bin/sh
'%s' "$@" || exit
for word; do case $word in *.spv) truncate -s %d "$word";; esac; done
`, compiler, room)
	folder, path := t.TempDir(), os.Getenv("PATH")
	if err := os.Chmod(write(t, folder, "glslangValidator", script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder+string(os.PathListSeparator)+path)
	return func() { t.Setenv("PATH", path) }
}

func TestAShaderCompiledOnAFullDiskWorksOnceThereIsRoom(t *testing.T) {
	for kind, source := range greyShaders {
		ownCache(t)
		text := glslChain(t, source)
		makeRoom := fillTheDisk(t, 512)
		_, err := passes.Parse(text)
		wantError(t, err, "make room in")
		makeRoom()
		wantFlat(t, kind, apply(t, text, bytes8, flat(2, 2, grey(0))), grey(.4), oneStep)
	}
}

func TestAValueCompiledOnAFullDiskWorksOnceThereIsRoom(t *testing.T) {
	ownCache(t)
	chain := parse(t, glslChain(t, withParams)+":blue=1")
	plan := func() error {
		_, err := compute.Compile(chain.Build, compute.Layouts{compute.Color: {Size: image.Pt(2, 2)}}, compute.Options{})
		return err
	}
	makeRoom := fillTheDisk(t, 0)
	wantError(t, plan(), "make room in")
	makeRoom()
	if err := plan(); err != nil {
		t.Error(err)
	}
}

func TestACachedModuleThatDoesNotParseIsReplaced(t *testing.T) {
	ownCache(t)
	text := glslChain(t, greyShaders["own"])
	if _, err := passes.Parse(text); err != nil {
		t.Fatal(err)
	}
	folder, _ := os.UserCacheDir()
	entries, _ := filepath.Glob(filepath.Join(folder, "vkfx", "shaders", "*"))
	if len(entries) != 1 {
		t.Fatalf("the cache holds %v", entries)
	}
	whole, err := os.ReadFile(entries[0])
	if err != nil {
		t.Fatal(err)
	}
	// The entry's digest is right, since the module was cut off before it was stored.
	cut := whole[sha256.Size:][:512]
	sum := sha256.Sum256(cut)
	write(t, "", entries[0], string(sum[:])+string(cut))

	wantFlat(t, "compiled again", apply(t, text, bytes8, flat(2, 2, grey(0))), grey(.4), oneStep)
	t.Setenv("PATH", "")
	wantFlat(t, "from the mended entry", apply(t, text, bytes8, flat(2, 2, grey(0))), grey(.4), oneStep)
}
