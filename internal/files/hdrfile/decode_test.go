package hdrfile

import (
	"bytes"
	"errors"
	"image"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr/codec"
	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
)

func TestFormatsByNameAndContent(t *testing.T) {
	for path, want := range map[string]Format{"a.EXR": EXR, "b.c.hdr": Radiance, "d.Rgbe": Radiance, "e.pfm": PFM, "f.png": 0, "exr": 0} {
		if got, ok := FormatOf(path); got != want || ok != (want != 0) {
			t.Errorf("FormatOf(%q) = %v, %v", path, got, ok)
		}
	}
	for name, file := range smallFiles(t) {
		want, _ := FormatOf(name)
		if got, ok := Sniff(file[:16]); got != want || !ok {
			t.Errorf("%s is sniffed as %v", name, got)
		}
	}
	for _, other := range []string{"\x89PNG\r\n", "P6\n1 1\n", "PFX", "# text"} {
		if _, err := Decode(strings.NewReader(other), everything); !errors.Is(err, ErrUnknownFormat) {
			t.Errorf("%q gives %v", other, err)
		}
	}
	wantRefusal(t, nil, everything, "empty")
}

func TestCutOffFiles(t *testing.T) {
	for name, file := range smallFiles(t) {
		for length := 1; length < len(file); length++ {
			if inPixels := length > 600 && length < len(file)-50; inPixels && length%37 != 0 {
				continue
			}
			if _, err := Decode(bytes.NewReader(file[:length]), everything); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("%d of the %d bytes of %s give %v", length, len(file), name, err)
			}
		}
	}
}

var errDisk = errors.New("disk failure")

// failingReader fails any read that would reach its last byte.
type failingReader struct{ *bytes.Reader }

func (r failingReader) Read(p []byte) (int, error) {
	if len(p) >= r.Len() {
		return 0, errDisk
	}
	return r.Reader.Read(p)
}

func TestReadFailureIsNotBlamedOnTheFile(t *testing.T) {
	for _, f := range []Format{EXR, Radiance, PFM} {
		file := encoded(t, f, noise(image.Pt(200, 100), RGBAFloat))
		if _, err := Decode(failingReader{bytes.NewReader(file)}, everything); !errors.Is(err, errDisk) {
			t.Errorf("%v gives %v", f, err)
		}
	}
}

func TestCallersLimit(t *testing.T) {
	for _, f := range []Format{EXR, Radiance, PFM} {
		file := encoded(t, f, rasterOf(smallSize, GrayFloat, pattern))
		wantRefusal(t, file, Request{MaxSide: 6}, "7x5, over the limit of 6 pixels a side")
		if got := decoded(t, file, Request{MaxSide: 7}); got.Color != nil || got.Data != nil || len(got.Channels) == 0 {
			t.Errorf("asking %v for nothing gives %+v", f, got)
		}
	}
}

func TestHugeClaimsAllocateLittle(t *testing.T) {
	largest, over := image.Rect(0, 0, raster.MaxSide, raster.MaxSide), image.Rect(0, 0, raster.MaxSide+1, 1)
	zip := exrFile{channels: "R", data: largest, compression: byte(codec.ZIP)}
	var tiny, overlapping [][]byte
	for top := uint32(0); top < raster.MaxSide; top += 16 {
		tiny = append(tiny, appendWords(nil, top, 4, 0))
		overlapping = append(overlapping, appendWords(nil, top, 2000))
	}
	oneTile := exrFile{channels: "R G", data: largest, tile: largest.Max}
	oldRuns := bytes.Repeat([]byte{9, 9, 9, 9, 1, 1, 1, 255, 1, 1, 1, 127}, raster.MaxSide)
	for _, c := range []struct {
		file []byte
		want string
	}{
		{exrFile{channels: "R", display: over}.header(), "limit of 32768 pixels a side"},
		{exrFile{channels: "R", data: over, display: largest}.header(), "data window is 32769x1"},
		{exrFile{channels: "R", display: largest}.bytes(), "too large for the 7x5 pixels"},
		{exrFile{channels: "R", data: largest, tile: image.Pt(1, 1)}.header(), "cut off"},
		{zip.around(tiny), "wrong size"},
		{append(zip.around(overlapping), make([]byte, 2000)...), "overlap"},
		{oneTile.around([][]byte{appendWords(nil, 0, 0, 0, 0, 0)}), "limit of 2 GiB"},
		{exrFile{extra: appendWords([]byte("a\x00b\x00"), 17<<20)}.header(), "limit of 16 MiB"},
		{exrFile{extra: appendWords([]byte("channels\x00chlist\x00"), 15<<20)}.header(), "cut off"},
		{radianceFile("-Y 32769 +X 1"), "limit of 32768"},
		{radianceFile("-Y 32768 +X 32768", 9, 9, 9, 9), "cut off"},
		{radianceFile("-Y 32768 +X 32768", oldRuns...), "too large for a file"},
		{slices.Concat([]byte("#?RADIANCE\n"), bytes.Repeat([]byte("# more\n"), 10000)), "limit of 64 KiB"},
		{[]byte("PF\n1 99999999999\n-1\n"), "limit of 32768"},
		{[]byte("PF\n32768 32768\n-1\n...."), "cut off"},
		{slices.Concat([]byte("PF"), bytes.Repeat([]byte(" "), 70000)), "limit of 64 KiB"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		wantRefusal(t, c.file, everything, c.want)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 {
			t.Errorf("refusing with %q allocated %d bytes", c.want, allocated)
		}
	}
}
