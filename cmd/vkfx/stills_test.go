package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
)

func TestKindsOfTIFF(t *testing.T) {
	opaque, fading := withStills(t)
	applyLine(t, "a.png a.tif").succeeds(t)
	sh(t, "convert a.png -depth 16 deep.tif; convert alpha.png alpha.tif; tiffcp -p separate a.tif planes.tif")
	for _, options := range []string{
		"-p separate", "-8", "-8 -B -t -w 16 -l 32", "-f lsb2msb", "-f lsb2msb -c lzw",
		"-c lzw:2 -r 7", "-c zip:2 -t -w 32 -l 16 -p separate", "-c packbits",
	} {
		for in, want := range map[string][]byte{"a.tif": opaque, "alpha.tif": fading, "deep.tif": opaque} {
			if in != "deep.tif" || !strings.Contains(options, "separate") { // which tiffcp does at 8 bits only
				sh(t, fmt.Sprintf("tiffcp %s %s x.tif", options, in))
				wantNear(t, in+" "+options, applyToRGBA(t, "x.tif"), want, 0)
			}
		}
	}
	for script, tolerance := range map[string]int{
		"convert a.png -colorspace CMYK x.tif":                                                    2,
		"convert a.png -colorspace CMYK -depth 16 -define tiff:endian=msb -interlace plane x.tif": 2,
		"oiiotool a.png --ch R,G,B,mask=R -o x.tif":                                               0,
		"oiiotool a.png -d uint16 --planarconfig separate --tile 16 16 -o x.tif":                  0,
	} {
		sh(t, script)
		wantNear(t, script, applyToRGBA(t, "x.tif"), opaque, tolerance)
	}
	for _, depth := range []string{"8", "16"} {
		sh(t, "convert alpha.png -colorspace gray -depth "+depth+" x.tif; convert x.tif want.png")
		wantNear(t, "grey and alpha", applyToRGBA(t, "x.tif"), applyToRGBA(t, "want.png"), 0)
	}
	for _, options := range []string{"-c jpeg -r 16", "-c jpeg:r -r 16", "-c jpeg -t -w 32 -l 32"} {
		sh(t, "tiffcp "+options+" a.tif x.tif; tiff2rgba x.tif want.tif")
		if mean := meanDifference(applyToRGBA(t, "x.tif"), applyToRGBA(t, "want.tif")); mean > 1 {
			t.Errorf("%s is off by a mean of %g", options, mean)
		}
	}
}

func TestFloatTIFFIsLinearAndStaysFloat(t *testing.T) {
	withStills(t)
	sh(t, "oiiotool alpha.png --colorconvert sRGB linear --mulc 4,4,4,1 -d half -o f.exr")
	for options, format := range map[string]compute.Format{
		"-d float": compute.RGBA32F, "--attrib tiff:half 1 -d half": compute.RGBA16F, "-d double": compute.RGBA32F,
		"-d float --compression none --planarconfig separate --tile 16 16": compute.RGBA32F,
	} {
		sh(t, "oiiotool f.exr "+options+" -o x.tif")
		for _, out := range []string{"out.exr", "out.tif"} {
			applyLine(t, "x.tif "+out).succeeds(t)
			wantValues(t, options, out, "f.exr", 0, 0)
		}
		wantEqual(t, options, stillAt(t, "out.tif").Format, format)
		sh(t, "oiiotool out.tif f.exr --fail 0 --diff")
	}
	sh(t, "oiiotool f.exr -d float -o x.tif")
	for _, options := range []string{"-B -c none", "-c lzw:2", "-c lzw:1"} {
		sh(t, "tiffcp "+options+" x.tif y.tif")
		wantValues(t, options, "y.tif", "f.exr", 0, 0)
	}
	applyLine(t, "f.exr out.tif").succeeds(t)
	wantEqual(t, "a TIFF from an EXR", stillAt(t, "out.tif").Format, compute.RGBA8)

	sh(t, "oiiotool f.exr --ch Z=G --mulc 5 -d float -o z.tif -o z.exr")
	applyLine(t, "-e dof=focus=3 --input depth=z.tif f.exr got.exr").succeeds(t)
	applyLine(t, "-e dof=focus=3 --input depth=z.exr f.exr want.exr").succeeds(t)
	wantValues(t, "depth", "got.exr", "want.exr", 0, 0)
}

func TestKindsOfBMP(t *testing.T) {
	withStills(t)
	for _, options := range []string{
		"-colors 200 -type palette -compress RLE bmp3:",
		"-crop 83x59+0+0 -colors 200 -type palette -compress RLE bmp3:", "-colors 9 -type palette bmp2:",
	} {
		sh(t, "convert a.png "+options+"x.bmp; convert x.bmp want.png")
		wantNear(t, options, applyToRGBA(t, "x.bmp"), applyToRGBA(t, "want.png"), 0)
		whole := readFile(t, "x.bmp")
		writeFile(t, "x.bmp", whole[:len(whole)*3/4])
		applyLine(t, "x.bmp out.png").says(t, 1, "cut off")
	}
	savePNG(t, "yellow.png", filled(255, 255, 0, 255))
	for _, format := range []string{"rgb565le", "rgb555le"} {
		runFFmpeg(t, "-i yellow.png -pix_fmt "+format+" x.bmp")
		wantNear(t, format, applyToRGBA(t, "x.bmp"), applyToRGBA(t, "yellow.png"), 0)
	}
}

func TestAJPEGMayLackItsEndMarker(t *testing.T) {
	withStills(t)
	for _, options := range []string{"", "-interlace JPEG", "-colorspace gray -interlace JPEG"} {
		sh(t, "convert a.png "+options+" whole.jpg")
		whole := readFile(t, "whole.jpg")
		for _, missing := range []int{1, 2} {
			writeFile(t, "x.jpg", whole[:len(whole)-missing])
			wantNear(t, options, applyToRGBA(t, "x.jpg"), applyToRGBA(t, "whole.jpg"), 0)
		}
		lastScan := bytes.LastIndex(whole, []byte{0xff, 0xda})
		for _, length := range []int{len(whole) - 12, lastScan, (lastScan + len(whole)) / 2} {
			writeFile(t, "x.jpg", whole[:length])
			applyLine(t, "x.jpg out.png").says(t, 1, "cut off")
		}
	}
}

func TestHEICAndAVIF(t *testing.T) {
	withStills(t)
	sh(t, "convert a.png -crop 83x59+0+0 +repage odd.png; convert alpha.png -depth 16 png64:deep.png")
	for _, c := range []struct{ options, name string }{
		{"a.png", "x.heic"}, {"odd.png", "x.heic"}, {"alpha.png", "x.heic"}, {"-b 10 deep.png", "x.heic"},
		{"-A a.png", "x.avif"}, {"-A alpha.png", "x.avif"},
	} {
		sh(t, "heif-enc "+c.options+" -o "+c.name+"; heif-convert "+c.name+" want.png")
		applyLine(t, c.name+" out.png").succeeds(t)
		wantValues(t, c.options, "out.png", "want.png", 0, 1.0/1023) // heif-convert fills the lowest 6 bits with zeros
		source := lastWord(c.options)
		wantValues(t, c.options, "out.png", source, 0, 0.12)
		wantEqual(t, c.options+" has 16 bits", stillAt(t, "out.png").Format == compute.RGBA16, strings.Contains(c.options, "-b 10"))
		whole := readFile(t, c.name)
		wantNear(t, "from a pipe", vkfxApply(t, whole, "-", "-").succeeds(t), readFile(t, "out.png"), 0)
		writeFile(t, c.name, whole[:len(whole)-20])
		applyLine(t, c.name+" out.png").says(t, 1, "cut off")
	}
	// ffmpeg writes the formats that vkfx cannot.
	applyLine(t, "--encoder-args '-c:v libaom-av1 -cpu-used 8' a.png out.avif").succeeds(t)
	applyLine(t, "a.png out.heic").says(t, 2, ".webp")
}

func TestAnIPhonesHEICIsTurnedOnce(t *testing.T) {
	withStills(t)
	sh(t, "convert a.png -resize 128x96! -quality 100 lying.jpg; convert lying.jpg -rotate 90 want.png; "+
		"exiftool -q -Model=Phone lying.jpg; heif-enc -q 95 lying.jpg -o x.heic; exiftool -q -n -Orientation=6 x.heic")
	// The box of channel depths, which nothing needs, becomes three quarter turns anticlockwise.
	writeFile(t, "x.heic", bytes.Replace(readFile(t, "x.heic"), []byte("pixi\x00"), []byte("irot\x03"), 1))
	applyLine(t, "--keep-metadata x.heic out.png").succeeds(t)
	wantValues(t, "turned", "out.png", "want.png", 0, 0.05)
	wantTags(t, "out.png", "Orientation=1 Model=Phone")
}

func TestWebPOutput(t *testing.T) {
	_, fading := withStills(t)
	applyLine(t, "--quality 100 alpha.png exact.webp").succeeds(t)
	wantNear(t, "lossless", applyToRGBA(t, "exact.webp"), fading, 0)
	applyLine(t, "alpha.png fine.webp").succeeds(t)
	applyLine(t, "--quality 20 alpha.png rough.webp").succeeds(t)
	fine, rough := meanDifference(applyToRGBA(t, "fine.webp"), fading), meanDifference(applyToRGBA(t, "rough.webp"), fading)
	if fine == 0 || fine > 1.5 || rough <= fine {
		t.Errorf("the mean errors are %g and, at quality 20, %g", fine, rough)
	}
}

func TestBitsOfStills(t *testing.T) {
	inTempDir(t)
	var ramp []float32
	for i := range 4096 {
		ramp = append(ramp, float32(i)/4095)
	}
	file, err := binary.Append([]byte("Pf\n4096 1\n-1\n"), binary.LittleEndian, ramp)
	check(t, err)
	writeFile(t, "ramp.pfm", file)
	for args, want := range map[string]compute.Format{
		"16 ramp.pfm out.png": compute.RGBA16, "16 ramp.pfm out.tif": compute.RGBA16, "8 ramp.pfm out.png": compute.RGBA8,
		"32 ramp.pfm out.tif": compute.RGBA32F, "32 ramp.pfm out.exr": compute.RGBA32F, "16 ramp.pfm out.exr": compute.RGBA16F,
	} {
		applyLine(t, "--bits "+args).succeeds(t)
		wantEqual(t, args, stillAt(t, lastWord(args)).Format, want)
		tolerance := map[compute.Format]float64{
			compute.RGBA8: 0.6 / 0xff, compute.RGBA16: 2.0 / 0xffff, compute.RGBA16F: 1.0 / 2048,
		}[want]
		for i, v := range samplesOf(t, lastWord(args)) {
			level := float64(ramp[i/4])
			if want == compute.RGBA8 || want == compute.RGBA16 {
				level = min(12.92*level, max(1.055*math.Pow(level, 1/2.4)-0.055, 0.04045))
			}
			if i%4 < 3 && !near(v, level, tolerance) {
				t.Fatalf("%s: level %d is %g, want %g", args, i/4, v, level)
			}
		}
	}
	for _, args := range []string{
		"16 ramp.pfm out.jpg", "32 ramp.pfm out.png", "8 ramp.pfm out.exr", "10 ramp.pfm o%d.tif", "32 ramp.pfm -",
	} {
		applyLine(t, "--bits "+args).says(t, 2, "--bits")
	}
}

func TestCompression(t *testing.T) {
	withStills(t)
	for ext, names := range map[string]string{"png": "none fast zip best 3", "tif": "none LZW zip", "exr": "none rle zips zip piz"} {
		for _, bits := range map[string][]string{"png": {"8", "16"}, "tif": {"8", "16", "32"}, "exr": {"16", "32"}}[ext] {
			compare := "oiiotool --fail 0" // it is slow to start, so one run compares them all
			for name := range strings.FieldsSeq(names) {
				out := name + "." + ext
				applyLine(t, "--bits "+bits+" --compression "+name+" alpha.png "+out).succeeds(t)
				wantValues(t, out, out, "none."+ext, 0, 0)
				compare += " " + out + " none." + ext + " --diff"
				if name != "none" && name != "rle" && len(readFile(t, out)) >= len(readFile(t, "none."+ext)) {
					t.Errorf("%s of %s bits is no smaller", out, bits)
				}
			}
			sh(t, compare)
		}
	}
	applyLine(t, "--compression piz a.png out.png").says(t, 2, "piz", "best")
	for _, out := range []string{"out.jpg", "out.mp4", "out.y4m"} {
		applyLine(t, "--compression zip a.png "+out).says(t, 2, "--compression")
	}
}

// withRedLines moves the test to a folder with lines.png, whose columns are red and blue in turn.
func withRedLines(t *testing.T) {
	t.Helper()
	inTempDir(t)
	savePNG(t, "lines.png", striped(plain(0, 0, 204), 2, 204, 0, 0))
}

func wantSampling(t *testing.T, path, want string) {
	t.Helper()
	wantEqual(t, path+"'s sampling", sh(t, "identify -format '%[jpeg:sampling-factor]' "+path), want+",1x1,1x1")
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
	writeFile(t, "hidden/libturbojpeg.so.0", "")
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
	applyLine(t, "a.png a.tif").succeeds(t)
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
	applyLine(t, "a.png a.tif").succeeds(t)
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
