package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/testkit/samples"
)

// withLayers moves the test to a folder with a 24x16 in.exr. Its red counts columns and its green
// rows, from 1. The float Z repeats red, and the half in the second part repeats green.
func withLayers(t *testing.T) {
	t.Helper()
	inTempDir(t)
	shOnce(t, `oiiotool --pattern fill:topleft=1,1,0:topright=24,1,0:bottomleft=1,16,0:bottomright=24,16,0 24x16 3 \
	-d half -o rgb.exr
oiiotool rgb.exr --ch R,G,B,Z=R -d float -o first.exr
oiiotool rgb.exr --ch rows.v=G -o second.exr
oiiotool first.exr second.exr --siappendall -o in.exr`)
}

// channelOf returns the values of a channel over the display window.
func channelOf(t *testing.T, path, name string) []float32 {
	t.Helper()
	picture, _, err := imagefile.Decode(bytes.NewReader(readFile(t, path)), codec.Request{Channel: name})
	check(t, err)
	values := make([]float32, len(codec.Pix(picture.Data))/4)
	_, err = binary.Decode(codec.Pix(picture.Data), binary.LittleEndian, values)
	check(t, err)
	return values
}

// wantLayersOnTheColor demands that the layers of a result from in.exr line up with its colour. With a slack,
// it leaves out the pixels whose blue shows that they are partly background.
func wantLayersOnTheColor(t *testing.T, what, path string, slack float64) {
	t.Helper()
	blue := channelOf(t, path, "B")
	for layer, color := range map[string]string{"Z": "R", "rows.v": "G"} {
		got, want := channelOf(t, path, layer), channelOf(t, path, color)
		for i, v := range got {
			isSample, isBackground := float64(v) == math.Round(float64(v)), slack > 0 && blue[i] > 0
			if !isSample || !isBackground && math.Abs(float64(v-want[i])) > slack {
				t.Errorf("%s: sample %d of %s is %g, where the colour has %g", what, i, layer, v, want[i])
				break
			}
		}
	}
}

func TestLayersFollowTheColor(t *testing.T) {
	withLayers(t)
	writeFile(t, "p.toml", "[[pass]]\nname='a'\neffects='flip'\n[[pass]]\nfrom='color'\neffects='rotate=90,crop=1/2/9/9'")
	for args, slack := range map[string]float64{
		"-e flip": 0,
		"-e crop=3/2/15/9,flip=vertical,pad=21:height=12,rotate=270":           0,
		"-e flip,scale=12:filter=nearest":                                      0,
		"-e scale=10:height=10:fit=cover:filter=nearest,flip":                  0,
		"-e crop=4/4/8/8,pad=12,scale=31:height=31:fit=contain:filter=nearest": 0,
		"-p p.toml -e flip":       0,
		"-e rotate=20:color=blue": 0.51,
		"-e flip,rotate=-130:expand=0:color=blue,rotate=25:color=blue": 0.51,
		"-e scale=60:height=25:filter=bilinear,flip":                   0.51,
	} {
		applyLine(t, args+" in.exr out.exr").succeeds(t)
		wantLayersOnTheColor(t, args, "out.exr", slack)
	}
}

func TestLayersFollowInSequencesAndFolders(t *testing.T) {
	withLayers(t)
	sh(t, `mkdir in; for n in 1 2 3 4; do cp in.exr in/$n.exr; done; oiiotool -a in.exr --cut 9x7+2+3 -o in/small.exr`)
	applyLine(t, "-e crop=0/0/8/8@1..9/6/11/8@4,rotate=0@1..270@4 in/%d.exr keyed/%d.exr").succeeds(t)
	applyLine(t, "-e flip,scale=13:filter=nearest in folder").succeeds(t)
	results, err := filepath.Glob("[kf]*/*.exr")
	if err != nil || len(results) != 9 {
		t.Fatalf("got %q, %v", results, err)
	}
	for _, path := range results {
		wantLayersOnTheColor(t, path, path, 0)
	}
}

func TestLayersKeepTheirWindows(t *testing.T) {
	withLayers(t)
	sh(t, `oiiotool first.exr --crop 10x8+2+3 second.exr --crop 6x4+5+4 --siappendall -o small.exr
oiiotool -a in.exr --fullsize 20x10+2+3 -o over.1.exr; cp over.1.exr over.2.exr`)
	for chain, want := range map[string]string{
		"copy": "10x8+2+3 6x4+5+4", "flip": "10x8+12+3 6x4+13+4", "crop=0/0/4/4": "2x1+2+3 1x1+0+0",
	} {
		applyLine(t, "-e "+chain+" small.exr out.exr").succeeds(t)
		windows := sh(t, `oiiotool out.exr --subimage 0 --echo {TOP.geom} out.exr --subimage 1 --echo {TOP.geom} | xargs`)
		wantEqual(t, chain, windows, want)
	}
	for _, args := range []string{"--keep-channels=false", "-e flip", "-e pad=30"} {
		applyLine(t, args+" over.%d.exr out.%d.exr").says(t, 0, "warning", "overscan")
	}
	wantLayersOnTheColor(t, "overscan", "out.2.exr", 0)
}

func TestMotionTurnsWithThePicture(t *testing.T) {
	inTempDir(t)
	sh(t, `oiiotool --pattern constant:color=1,2,3,4,5 8x8 5 \
--chnames L.Combined.R,L.Vector.X,L.Vector.Y,L.Vector.Z,L.Vector.W -d half -o in.exr`)
	// Blender's y points up, so a clockwise turn takes up to right, and right to down.
	for chain, want := range map[string][]float32{
		"crop=1/1/4/4": {2, 3, 4, 5}, "flip": {-2, 3, -4, 5},
		"rotate=90": {3, -2, 5, -4}, "rotate=90,scale=4:height=16": {1.5, -4, 2.5, -8},
	} {
		applyLine(t, "-e "+chain+" in.exr out.exr").succeeds(t)
		var got []float32
		for _, component := range "XYZW" {
			got = append(got, channelOf(t, "out.exr", fmt.Sprintf("L.Vector.%c", component))[0])
		}
		wantEqual(t, chain, got, want)
	}
}

func TestEXRKeepsWhatIsNotPrivate(t *testing.T) {
	withLayers(t)
	sh(t, `oiiotool first.exr --attrib:type=rational FramesPerSecond 24000/1001 --attrib:type=timecode smpte:TimeCode 10:00:00:05 \
--attrib cryptomatte/ab12cd3/name CryptoObject --attrib view leftEye --attrib:type=float screenWindowWidth 2.5 \
--attrib owner Ada --attrib:type=float latitude 51.5 --attrib cameraSerialNumber 77 --compression piz -o x.exr`)
	if o := stillAt(t, "x.exr").Origin; o.Rate != (media.Ratio{Num: 24000, Den: 1001}) || o.Timecode != "10:00:00:05" {
		t.Errorf("got the rate %v and the timecode %q", o.Rate, o.Timecode)
	}
	all := []string{"24000/1001", "10:00:00:05", "CryptoObject", "leftEye", "Width: 2.5", `"piz"`, "Ada", "51.5", "SerialNumber"}
	for args, lost := range map[string]string{
		"-e scale=12":                             "Ada 51.5 SerialNumber",
		"-e flip --keep-metadata":                 "Width: 2.5",
		"--keep-channels=false --compression zip": `CryptoObject leftEye "piz" Ada 51.5 SerialNumber`,
	} {
		applyLine(t, args+" x.exr out.exr").succeeds(t)
		info := sh(t, "oiiotool --info -v out.exr")
		for _, text := range all {
			if strings.Contains(info, text) == strings.Contains(lost, text) {
				t.Errorf("%s is wrong about %s in %s", args, text, info)
			}
		}
	}
}

func TestWhatAnEXRLosesIsNamed(t *testing.T) {
	withLayers(t)
	sh(t, `oiiotool rgb.exr -otex mip.exr
oiiotool rgb.exr --ch R,G,B,emit.R=R \
--attrib:type='float[8]' chromaticities 0.708,0.292,0.17,0.797,0.131,0.046,0.3127,0.329 -o wide.exr`)
	applyLine(t, "mip.exr out.exr").says(t, 0, "warning", "mipmap")
	applyLine(t, "-e tonemap wide.exr out.exr").says(t, 0, "warning", "chromaticities")
	applyLine(t, "-e flip wide.exr out.exr").succeeds(t)
}

func TestRealRendersKeepTheirChannels(t *testing.T) {
	paths := []string{samples.Path(t, "render", "sharp_dwaa.exr"), samples.Path(t, "hdr", "v1.7.test.planar.exr")}
	inTempDir(t)
	for i, depth := range []string{"ViewLayer.Depth.Z", "Z"} {
		check(t, os.Symlink(paths[i], depth+".exr"))
		applyLine(t, "-e flip "+depth+".exr out.exr").succeeds(t)
		sh(t, fmt.Sprintf("oiiotool out.exr --ch %[1]s %[1]s.exr --ch %[1]s --croptofull --flop --fail 0 --diff", depth))
	}
}

func TestWithinWarnsOfLayersThatShowWhatItHides(t *testing.T) {
	withLayers(t)
	sh(t, `oiiotool rgb.exr --ch R,G,B,diffuse.R=R -o 1.exr; cp 1.exr 2.exr`)
	const hide = "gaussian=2,within=rect=1/1/8/8"
	writeFile(t, "p.toml", "[[pass]]\neffects='"+hide+"@1..2/2/8/8@2'")
	applyLine(t, "-e "+hide+" 1.exr out.exr").says(t, 0, "warning", "--keep-channels=false")
	applyLine(t, "-p p.toml %d.exr out%d.exr").says(t, 0, "warning", "--keep-channels=false")
	for _, args := range []string{
		"--keep-channels=false 1.exr out.exr", "--keep-channels 1.exr out.exr", "1.exr out.png", "in.exr out.exr",
	} {
		applyLine(t, "-e "+hide+" "+args).succeeds(t)
	}
}
