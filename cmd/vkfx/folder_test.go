package main

import (
	"bytes"
	"image"
	"image/gif"
	"image/jpeg"
	"os"
	"strings"
	"testing"
)

func TestFolderOfMixedFiles(t *testing.T) {
	inTempDir(t)
	small, wide := speckled(1, 5, 3), speckled(2, 40, 9)
	savePNG(t, "in/small.png", small)
	savePNG(t, "in/WIDE one.PNG", wide)
	savePNG(t, "in/deep.png", image.NewGray16(image.Rect(0, 0, 4, 6)))
	var photo, drawing bytes.Buffer
	check(t, jpeg.Encode(&photo, plain(200, 100, 50), nil))
	check(t, gif.Encode(&drawing, plain(255, 0, 0), nil))
	writeFile(t, "in/photo.jpg", photo.Bytes())
	writeFile(t, "in/small.gif", drawing.Bytes())
	for _, name := range []string{"notes.txt", "._small.png", "inner.png/a.png"} {
		writeFile(t, "in/"+name, "no picture")
	}
	outputs := []string{"small.png", "WIDE one.PNG", "deep.png", "photo.jpg", "small.gif.png"}

	applyLine(t, "in out").says(t, 0, "1 file", "notes.txt")
	wantFiles(t, "out", outputs...)
	wantNear(t, "small.png", loadRGBA(t, "out/small.png"), small.Pix, 0)
	wantNear(t, "the wide one", loadRGBA(t, "out/WIDE one.PNG"), wide.Pix, 0)
	wantNear(t, "photo.jpg", loadRGBA(t, "out/photo.jpg"), plain(200, 100, 50).Pix, 3)
	wantNear(t, "the GIF", loadRGBA(t, "out/small.gif.png"), plain(255, 0, 0).Pix, 0)
	if _, ok := loadPicture(t, "out/deep.png").(*image.Gray16); !ok {
		t.Error("deep.png is no longer 16-bit grey")
	}

	writeFile(t, "in/bad.png", encodePNG(t, wide)[:100])
	check(t, os.Remove("in/notes.txt"))
	r := vkfxApply(t, nil, "in", "again")
	first, rest, _ := strings.Cut(r.stderr, "\n")
	if r.status != 1 || !strings.Contains(first, "in/bad.png") || rest != "vkfx: 1 of 6 files failed\n" {
		t.Errorf("with a bad file: %+v", r)
	}
	wantFiles(t, "again", outputs...)
}

func TestFolderWithoutPictures(t *testing.T) {
	inTempDir(t)
	writeFile(t, "in/notes.txt", "")
	applyLine(t, "in out").says(t, 1, "in holds no pictures")
	wantFiles(t, ".", "in")
}

func TestFolderShardsAndResumes(t *testing.T) {
	inTempDir(t)
	want := saveSpeckled(t, "in/%d.png", 1, 5)
	applyLine(t, "--shard 1/9 in out").succeeds(t)
	wantFiles(t, "out")
	applyLine(t, "--shard 2/2 in out").succeeds(t)
	wantFiles(t, "out", "3.png", "4.png", "5.png")

	writeFile(t, "out/5.png", "kept")
	applyLine(t, "--skip-existing in out").succeeds(t)
	applyLine(t, "--skip-existing in/1.png out/5.png").succeeds(t)
	wantNear(t, "the file that existed", readFile(t, "out/5.png"), []byte("kept"), 0)
	wantNear(t, "the rest", loadSequence(t, "out/%d.png", 1, 4), want[:len(want)/5*4], 0)
}

func TestFoldersInsideAFolder(t *testing.T) {
	withStills(t)
	sh(t, `mkdir -p in/day1/deep in/.hidden in/out elsewhere; ln -s ../elsewhere in/link
		for f in in/a in/day1/a in/day1/deep/b in/.hidden/c in/out/old elsewhere/d; do cp a.png $f.png; done`)
	applyLine(t, "--recursive in in/out").succeeds(t)
	found := sh(t, "cd in/out; find . -type f | sort | xargs")
	wantEqual(t, "the output", found, "./a.png ./day1/a.png ./day1/deep/b.png ./old.png")
	applyLine(t, "in flat").succeeds(t)
	wantFiles(t, "flat", "a.png")
	check(t, os.Remove("in/a.png"))
	applyLine(t, "in flat").says(t, 1, "--recursive")
}

func TestAFolderCountsWhatItPassesOver(t *testing.T) {
	withStills(t)
	sh(t, "mkdir in; cp a.png in; heif-enc a.png -o in/b.heic; heif-enc -A a.png -o in/c.avif; touch in/{1..7}.txt in/.DS_Store")
	applyLine(t, "a.png in/d.webp").succeeds(t)
	applyLine(t, "in out").says(t, 0, "warning", "7 files")
	wantFiles(t, "out", "a.png", "b.png", "c.png", "d.png")
}
