package main

import (
	"bytes"
	"runtime"
	"testing"
)

// withRedLines moves the test to a folder with lines.png, whose columns are red and blue in turn.
func withRedLines(t *testing.T) {
	t.Helper()
	inTempDir(t)
	lines := plain(0, 0, 204)
	for i := 0; i < len(lines.Pix); i += 8 {
		copy(lines.Pix[i:], []byte{204, 0, 0})
	}
	savePNG(t, "lines.png", lines)
}

func wantSampling(t *testing.T, path, want string) {
	t.Helper()
	if got := sh(t, "identify -format '%[jpeg:sampling-factor]' "+path); got != want+",1x1,1x1" {
		t.Errorf("%s has the sampling %s, want %s", path, got, want)
	}
}

func TestAJPEGKeepsItsChromaSampling(t *testing.T) {
	withRedLines(t)
	samplings := map[string]string{"1.jpg": "1x1", "2.jpg": "2x1", "3.jpg": "2x2", "4.jpg": "1x2", "5.jpg": "4x1"}
	for name, sampling := range samplings {
		sh(t, "mkdir -p in; convert lines.png -quality 100 -sampling-factor "+sampling+" in/"+name)
	}
	applyLine(t, "--quality 100 in fine").succeeds(t)
	applyLine(t, "in/%d.jpg usual/%d.jpg").succeeds(t)
	for name, sampling := range samplings {
		wantSampling(t, "fine/"+name, sampling)
		wantSampling(t, "usual/"+name, sampling)
	}
	wantNear(t, "a red line", storedRGB(t, "fine/1.jpg")[:3], []byte{204, 0, 0}, 2)
	for quality, sampling := range map[string]string{"94": "2x2", "95": "1x1"} {
		applyLine(t, "--quality "+quality+" lines.png out.jpg").succeeds(t)
		wantSampling(t, "out.jpg", sampling)
	}
}

func TestWithoutTurboJPEGAJPEGIsStillWritten(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the library is hidden through Linux's loader")
	}
	withRedLines(t)
	writeFile(t, "hidden/libturbojpeg.so.0", nil)
	const apply = "LD_LIBRARY_PATH=$PWD/hidden:$LD_LIBRARY_PATH $VKFX apply "
	runShell(t, apply+"--quality 100 lines.png out.jpg").says(t, 0, "warning", "chroma is halved", "libturbojpeg0")
	runShell(t, apply+"--quality 100 out.jpg again.jpg").succeeds(t)
	wantSampling(t, "again.jpg", "2x2")
}

func TestALosslessWebPStaysLossless(t *testing.T) {
	withRedLines(t)
	applyLine(t, "--quality 100 lines.png in.webp").succeeds(t)
	applyLine(t, "in.webp out.webp").succeeds(t)
	wantNear(t, "a copy", applyToRGBA(t, "out.webp"), loadRGBA(t, "lines.png"), 0)
	applyLine(t, "--quality 92 in.webp out.webp").succeeds(t)
	if bytes.Contains(readFile(t, "out.webp"), []byte("VP8L")) {
		t.Error("--quality is not followed")
	}
}

func TestATIFFKeepsItsCompression(t *testing.T) {
	withStills(t)
	for in, code := range map[string]string{"none": "1", "lzw": "5", "zip": "8", "packbits": "8"} {
		sh(t, "tiffcp -c "+in+" a.tif x.tif")
		applyLine(t, "x.tif out.tif").succeeds(t)
		wantTags(t, "out.tif", "Compression="+code)
	}
	applyLine(t, "--compression none x.tif out.tif").succeeds(t)
	wantTags(t, "out.tif", "Compression=1")
}

func TestWhatAStillLosesIsNamed(t *testing.T) {
	withStills(t)
	sh(t, "tiffcp a.tif a.tif pages.tif; oiiotool a.png --ch R,G,B,mask=R -o mask.tif; "+
		"convert a.png -colorspace CMYK inks.tif; oiiotool a.png -d uint32 -o deep.tif")
	for args, lost := range map[string]string{
		"pages.tif out.tif": "several pages", "mask.tif out.tif": "extra channels", "inks.tif out.tif": "CMYK",
		"deep.tif out.tif": "bits beyond 16",
	} {
		applyLine(t, args).says(t, 0, "warning", lost)
	}
}

func TestAHEICsGainMapIsAWarning(t *testing.T) {
	withStills(t)
	sh(t, "heif-enc -A alpha.png -o in.avif")
	// The alpha plane becomes Apple's auxiliary picture.
	const alpha = "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha"
	const gainMap = "urn:com:apple:photo:2020:aux:hdrgainmap\x00\x00\x00\x00"
	writeFile(t, "in.avif", bytes.Replace(readFile(t, "in.avif"), []byte(alpha), []byte(gainMap), 1))
	applyLine(t, "in.avif out.png").says(t, 0, "warning", "in.avif", "gain map is dropped")
}
