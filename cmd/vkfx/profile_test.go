package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/pixel"
)

// p3Orange is sRGBOrange in Display P3, and p3Green lies outside sRGB.
var (
	p3Orange, sRGBOrange = []byte{200, 100, 50}, []byte{215, 93, 31}
	p3Green              = []byte{50, 220, 0}
)

// words returns big-endian numbers that count in 1/unit.
func words(unit float64, values ...float64) (data []byte) {
	for _, v := range values {
		data = binary.BigEndian.AppendUint32(data, uint32(math.Round(v*unit)))
	}
	return data
}

// withProfiles moves the test to a folder with srgb.icc, p3.icc, adobe.icc, prophoto.icc, linear.icc and
// camera.icc. The last has P3's primaries and a video camera's curve, which no shader implements.
func withProfiles(t *testing.T) {
	t.Helper()
	inTempDir(t)
	for name, l := range map[string]compute.Layout{
		"srgb":     {},
		"p3":       {Primaries: compute.DisplayP3},
		"adobe":    {Primaries: pixel.AdobeRGB, Transfer: compute.Gamma, Gamma: 563.0 / 256},
		"prophoto": {Primaries: pixel.ProPhotoRGB, Transfer: compute.Gamma, Gamma: 1.8},
		"linear":   {Primaries: compute.Rec2020, Transfer: compute.LinearLight},
	} {
		writeFile(t, name+".icc", iccprofile.For(l).Data)
	}
	sRGBCurve := words(1<<16, 2.4, 1/1.055, 0.055/1.055, 1/12.92, 0.04045)
	cameraCurve := words(1<<16, 1/0.45, 1/1.099, 0.099/1.099, 1/4.5, 0.081)
	writeFile(t, "camera.icc", bytes.ReplaceAll(readFile(t, "p3.icc"), sRGBCurve, cameraCurve))
}

// saveTagged writes a picture with a profile, in the format that path names.
func saveTagged(t *testing.T, path, profile string, img image.Image) {
	t.Helper()
	savePNG(t, "untagged.png", img)
	sh(t, "convert untagged.png -profile "+profile+".icc -quality 100 -define png:color-type=2 -type TrueColor "+path)
}

func flatRGB(rgb []byte) *image.NRGBA { return plain(rgb[0], rgb[1], rgb[2]) }

// storedRGB returns a file's samples at 8 bits.
func storedRGB(t *testing.T, path string) []byte {
	t.Helper()
	return runShell(t, "convert "+path+" -depth 8 rgb:-").succeeds(t)
}

// shownRGB returns a file's colours under another profile, as Little CMS converts them.
func shownRGB(t *testing.T, path, profile string) []byte {
	t.Helper()
	return runShell(t, "convert "+path+" -depth 16 -intent relative -profile "+profile+".icc -depth 8 rgb:-").succeeds(t)
}

func wantProfile(t *testing.T, path, profile string) {
	t.Helper()
	if runShell(t, "convert "+path+" icc:-").stdout != string(readFile(t, profile+".icc")) {
		t.Errorf("%s lacks the profile %s", path, profile)
	}
}

func TestAProfileIsKeptAndGPSIsNot(t *testing.T) {
	withProfiles(t)
	saveTagged(t, "in.png", "p3", flatRGB(p3Green))
	sh(t, "exiftool -q -n -GPSLatitude=48.5 in.png")
	from := "in.png"
	for _, out := range []string{"1.tif", "2.webp", "3.png", "4.jpg", "5.png"} {
		applyLine(t, "--quality 100 -e scale=24 "+from+" "+out).succeeds(t)
		wantProfile(t, out, "p3")
		wantNear(t, out, storedRGB(t, out)[:3], p3Green, 1)
		from = out
	}
	wantTags(t, "1.tif", "GPSLatitude=")

	writeFile(t, "piped.png", vkfxApply(t, readFile(t, "in.png"), "-", "-").succeeds(t))
	wantProfile(t, "piped.png", "p3")
	sh(t, "heif-enc -q 100 in.png -o in.heic; heif-enc -A -q 100 in.png -o in.avif; convert in.png in.bmp; convert in.png in.gif")
	for _, in := range []string{"in.heic", "in.avif", "in.bmp", "in.gif"} {
		applyLine(t, in+" out.png").succeeds(t)
		wantProfile(t, "out.png", "p3")
	}
}

func TestEachFileOfAFolderOrASequenceKeepsItsOwnProfile(t *testing.T) {
	withProfiles(t)
	img, profiles := speckled(1, 16, 16), []string{"p3", "adobe", "camera", "prophoto", "linear", "srgb"}
	name := func(i int) string { return string(rune('1'+i)) + ".png" }
	savePNG(t, "in/"+name(len(profiles)), img)
	for i, profile := range profiles {
		saveTagged(t, "in/"+name(i), profile, img)
	}
	applyLine(t, "in folder").succeeds(t)
	applyLine(t, "in/%d.png sequence/%d.png").succeeds(t)
	applyLine(t, "--to sdr in sdr").succeeds(t)
	applyLine(t, "in/%d.png bare/%d.bmp").succeeds(t)
	for i, profile := range profiles {
		for _, out := range []string{"folder/" + name(i), "sequence/" + name(i)} {
			wantProfile(t, out, profile)
			wantNear(t, out, loadRGBA(t, out), img.Pix, 0)
		}
		want := shownRGB(t, "in/"+name(i), "srgb")
		wantNear(t, profile+" as SDR", storedRGB(t, "sdr/"+name(i)), want, 1)
		wantNear(t, profile+" as BMP", storedRGB(t, "bare/"+strings.Replace(name(i), "png", "bmp", 1)), want, 1)
	}
	for _, out := range []string{"sdr/1.png", "sdr/3.png", "sequence/7.png"} {
		wantTags(t, out, "ProfileDescription= BitDepth=8")
	}
	wantTags(t, "folder/3.png", "BitDepth=8")
}

func TestOutputsWithNoProfileShowTheSameColour(t *testing.T) {
	withProfiles(t)
	saveTagged(t, "in.png", "p3", flatRGB(p3Orange))
	wantNear(t, "raw", applyToRGBA(t, "in.png")[:3], sRGBOrange, 1)
	for _, out := range []string{"out.y4m", "out.mp4", "out.pfm"} {
		applyLine(t, "in.png "+out).succeeds(t)
		wantNear(t, out, applyToRGBA(t, out)[:3], sRGBOrange, 2)
	}
	saveTagged(t, "camera.png", "camera", flatRGB(p3Orange))
	applyLine(t, "camera.png out.y4m").succeeds(t)
	if bytes.Contains(readFile(t, "out.y4m"), []byte("C420p10")) {
		t.Error("a picture of 8 bits gives video of 10")
	}
}

func TestFloatsAndHDRKeepTheGamut(t *testing.T) {
	withProfiles(t)
	saveTagged(t, "in.png", "p3", flatRGB(p3Green))
	light := []float64{pixel.DecodeSRGB(50.0 / 255), pixel.DecodeSRGB(220.0 / 255), 0}
	for _, args := range []string{"in.png out.exr", "--bits 32 in.png out.tif", "out.tif again.tif"} {
		applyLine(t, args).succeeds(t)
		out := lastWord(args)
		wantRGB(t, args, out, 1, 1e-3, light...)
		wantEqual(t, out+"'s primaries", stillAt(t, out).Primaries, compute.DisplayP3)
	}
	applyLine(t, "out.tif out.png").succeeds(t)
	wantNear(t, "from floats", shownRGB(t, "out.png", "p3")[:3], p3Green, 1)

	// These are the colour's BT.2020 components, in nits. Clipped to sRGB, red would have 50.
	applyLine(t, "--to hdr10 in.png hdr.png").succeeds(t)
	wantRGB(t, "HDR10", "hdr.png", 1, 1e-3, pixel.PQSignal(33.74), pixel.PQSignal(137.12), pixel.PQSignal(2.549))
}

func TestEffectsRespectTheProfile(t *testing.T) {
	withProfiles(t)
	stripes := striped(plain(0, 0, 0), 2, 255, 255, 255)
	savePNG(t, "plain.png", flatRGB(sRGBOrange))
	saveTagged(t, "p3.png", "p3", flatRGB(p3Orange))
	const middle = 3 * (8*16 + 8)
	for _, profile := range []string{"p3", "adobe", "camera"} {
		saveTagged(t, "in.png", profile, stripes)
		for args, want := range map[string][]byte{
			"--linear -e gaussian=2":                 {188, 188, 188},
			"-e pad=48:color=#d75d1f,crop=0/0/16/16": sRGBOrange,
			"-e blend --input overlay=plain.png":     sRGBOrange,
			"-e blend --input overlay=p3.png":        sRGBOrange,
		} {
			applyLine(t, args+" in.png out.png").succeeds(t)
			wantProfile(t, "out.png", profile)
			// Both files are rounded to 8 bits, and one step in a wide gamut is two in sRGB here.
			wantNear(t, profile+" "+args, shownRGB(t, "out.png", "srgb")[middle:][:3], want, 2)
		}
	}
	saveTagged(t, "green.png", "p3", flatRGB(p3Green))
	applyLine(t, "-e blend --input overlay=green.png p3.png out.png").succeeds(t)
	wantNear(t, "a wide overlay", storedRGB(t, "out.png")[:3], p3Green, 0)
	applyLine(t, "-e blend --input overlay=p3.png plain.png out.png").succeeds(t)
	wantNear(t, "an overlay on sRGB", storedRGB(t, "out.png")[:3], sRGBOrange, 1)
}

func TestAGamutStatedByNumbersGetsAProfile(t *testing.T) {
	withProfiles(t)
	const codes = "cICP\x0c\x0d\x00\x01"
	chromaticities := "cHRM" + string(words(1e5, 0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06))
	bare := encodePNG(t, flatRGB(p3Green))
	writeFile(t, "bare.png", bare)
	writeFile(t, "codes.png", withChunks(slices.Clone(bare), codes))
	writeFile(t, "chrm.png", withChunks(slices.Clone(bare), chromaticities))
	const tags = " -vf format=yuv444p,setparams=color_primaries=smpte432:color_trc=iec61966-2-1:colorspace=bt470bg" +
		" -color_primaries smpte432 -color_trc iec61966-2-1 -colorspace bt470bg"
	runFFmpeg(t, "-i bare.png"+tags+" -c:v libaom-av1 -crf 0 -cpu-used 8 codes.avif")
	runFFmpeg(t, "-i bare.png"+tags+" -c:v ffv1 codes.mkv")
	for _, in := range []string{"codes.png", "chrm.png", "codes.avif", "codes.mkv", "--primaries p3 bare.png"} {
		applyLine(t, in+" out.tif").succeeds(t)
		wantProfile(t, "out.tif", "p3")
		wantNear(t, in, storedRGB(t, "out.tif")[:3], p3Green, 1)
	}
	for in, chunk := range map[string]string{"codes.png": codes, "chrm.png": chromaticities} {
		applyLine(t, in+" out.png").succeeds(t)
		wantText(t, "the copy of "+in, readFile(t, "out.png"), chunk)
	}

	sh(t, "convert bare.png camera.jpg; exiftool -q -n -EXIF:ColorSpace=65535 -InteropIndex=R03 camera.jpg")
	applyLine(t, "camera.jpg out.tif").succeeds(t)
	wantProfile(t, "out.tif", "adobe")
}

func TestFlagsWinOverAProfile(t *testing.T) {
	withProfiles(t)
	for _, profile := range []string{"p3", "camera"} {
		saveTagged(t, "in.png", profile, flatRGB(p3Orange))
		applyLine(t, "--primaries bt709 --transfer srgb in.png out.png").succeeds(t)
		wantNear(t, profile, storedRGB(t, "out.png")[:3], p3Orange, 0)
		wantTags(t, "out.png", "ProfileDescription=")
	}
}

func TestHEIFWithNoColrBoxIsReadByItsBitstream(t *testing.T) {
	const grey = "-f lavfi -i nullsrc=64x64,format=yuv420p10le,geq=lum=573:cb=512:cr=512," + hdr10Tags
	withVideo(t, grey+"-frames:v 1 -c:v libaom-av1 -crf 0 -cpu-used 8 in.avif")
	savePNG(t, "signal.png", filled(148, 148, 148, 255))
	sh(t, "heif-enc -q 100 -p x265:colorprim=bt2020 -p x265:transfer=smpte2084 signal.png -o in.heic")
	for _, in := range []string{"in.avif", "in.heic"} {
		writeFile(t, in, bytes.ReplaceAll(readFile(t, in), []byte("colrnclx"), []byte("freenclx")))
		applyLine(t, in+" out.png").succeeds(t)
		wantNear(t, in+" at 203 nits", storedRGB(t, "out.png")[:3], []byte{212, 212, 212}, 1)
	}
}

func TestEachOverlayOfAVideoHasItsOwnProfile(t *testing.T) {
	withProfiles(t)
	saveTagged(t, "1.png", "p3", flatRGB(p3Orange))
	savePNG(t, "2.png", flatRGB(sRGBOrange))
	const frameBytes = 4 * 16 * 16
	frames := vkfxApply(t, make([]byte, 2*frameBytes),
		"--raw", "rgba", "--size", "16x16", "-e", "blend", "--input", "overlay=%d.png", "-", "-").succeeds(t)
	wantNear(t, "the first frame", frames[:3], sRGBOrange, 1)
	wantNear(t, "the second frame", frames[frameBytes:][:3], sRGBOrange, 1)
}
