package main

import (
	"bytes"
	"cmp"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/samples"
)

// wantTags takes fields such as Model=Phone. One with no value must be absent.
func wantTags(t *testing.T, path, fields string) {
	t.Helper()
	var tags, want []string
	for field := range strings.FieldsSeq(fields) {
		tag, value, _ := strings.Cut(field, "=")
		tags, want = append(tags, "-"+tag), append(want, cmp.Or(value, "-")) // as -f prints a missing tag
	}
	got := sh(t, "exiftool -n -s3 -f "+strings.Join(tags, " ")+" "+path)
	wantEqual(t, path+" with "+fields, strings.Split(got, "\n"), want)
}

func TestMetadataIsKeptOnlyIfAskedFor(t *testing.T) {
	withStills(t)
	sh(t, "convert a.png x.jpg; convert a.png -resize 20x t.jpg; exiftool -q -n -Orientation=6 -XMP-tiff:Orientation=6 "+
		"-Model=Camera -GPSLatitude=48.5 -ExifImageWidth=84 -XMP:Title=Harbour '-ThumbnailImage<=t.jpg' x.jpg")
	const kept = "EXIF:Model=Camera GPSLatitude=48.5 EXIF:Orientation=1 XMP:Orientation=1 " +
		"ExifImageWidth=60 Title=Harbour ThumbnailLength="
	thumbnail, from := readFile(t, "t.jpg"), "x.jpg"
	for _, to := range []string{"1.jpg", "2.png", "3.webp", "4.jpg"} {
		applyLine(t, "--keep-metadata -e gaussian=8 "+from+" "+to).succeeds(t)
		wantTags(t, to, kept)
		if bytes.Contains(readFile(t, to), thumbnail[len(thumbnail)-40:]) || stillAt(t, to).Size.X != 60 {
			t.Errorf("%s has the thumbnail's bytes, or is not upright", to)
		}
		applyLine(t, to+" bare"+to).succeeds(t)
		wantTags(t, "bare"+to, "Model= Title=")
		from = to
	}
	for _, to := range []string{"out.bmp", "out.exr"} {
		applyLine(t, "--keep-metadata x.jpg "+to).says(t, 0, "without EXIF or XMP")
	}

	sh(t, "mkdir in; cp x.jpg in/1.jpg; cp 4.jpg in/2.jpg; exiftool -q -overwrite_original -Model=Other in/2.jpg")
	for _, args := range []string{"in out", "in/%d.jpg frames/%d.jpg"} {
		applyLine(t, "--keep-metadata "+args).succeeds(t)
	}
	for path, model := range map[string]string{
		"out/1.jpg": "Camera", "out/2.jpg": "Other", "frames/1.jpg": "Camera", "frames/2.jpg": "Other",
	} {
		wantTags(t, path, "Model="+model)
	}
}

func TestEXIFGoesThroughTIFF(t *testing.T) {
	withStills(t)
	const kept = "EXIF:Model=Camera GPSLatitude=48.5 ExposureTime=0.004 ISO=400 UserComment=Größe ExifImageWidth=42 Title=Harbour"
	for _, order := range []string{"II", "MM"} {
		sh(t, "convert a.png x.jpg; exiftool -q -overwrite_original -n -ExifByteOrder="+order+" -Model=Camera -GPSLatitude=48.5 "+
			"-ExposureTime=0.004 -ISO=400 -UserComment=Größe -ExifImageWidth=84 -XMP:Title=Harbour x.jpg")
		applyLine(t, "--keep-metadata -e scale=42 x.jpg 1.tif").succeeds(t)
		applyLine(t, "--keep-metadata 1.tif 2.jpg").succeeds(t)
		wantTags(t, "1.tif", kept)
		wantTags(t, "2.jpg", kept+" StripOffsets=")
	}
	applyLine(t, "1.tif bare.tif").succeeds(t)
	wantTags(t, "bare.tif", "Model= GPSLatitude= Title=")
}

func TestRealPhotosKeepTheirMetadataButNoGainMap(t *testing.T) {
	paris, apple := samples.Path(t, "jpeg", "paris_exif_xmp_icc.jpg"), samples.Path(t, "jpeg", "apple_gainmap_old.jpg")
	inTempDir(t)
	sh(t, "exiftool -q -n -Orientation=6 -o x.jpg "+paris)
	applyLine(t, "--keep-metadata -e gaussian=1 x.jpg out.jpg").succeeds(t)
	const ask = "exiftool -Make -Model -DateTimeOriginal -GPSPosition -XMP:CreatorTool -ProfileDescription "
	if got, want := sh(t, ask+"out.jpg"), sh(t, ask+"x.jpg"); got != want || !strings.Contains(got, "GPS") {
		t.Errorf("got %s, want %s", got, want)
	}
	applyLine(t, "--keep-metadata "+apple+" out.jpg").says(t, 0, "warning", "gain map is dropped")
	wantEqual(t, "the pictures in the output", bytes.Count(readFile(t, "out.jpg"), []byte("\xff\xd8\xff")), 1)
}

func TestResolutionIsAlwaysKept(t *testing.T) {
	withStills(t)
	sh(t, "convert a.png -units PixelsPerInch -density 300 0.png")
	from := "0.png"
	for _, to := range []string{"1.jpg", "2.tif", "3.bmp", "4.png"} {
		applyLine(t, from+" "+to).succeeds(t)
		got := sh(t, "convert "+to+" -units PixelsPerInch -format '%[fx:round(resolution.x)] %[fx:round(resolution.y)]' info:")
		wantEqual(t, to+"'s dpi", got, "300 300")
		from = to
	}
}

func TestPixelAspectGoesBetweenVideoAndStills(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=144x96:d=0.08,setsar=32/27 in.mp4")
	for _, ext := range []string{"png", "exr", "tif", "jpg"} {
		applyLine(t, "in.mp4 %d."+ext).succeeds(t)
		applyToClip(t, "%d."+ext+" out.mp4").want(t, "v", "sample_aspect_ratio=32:27")
	}
	wantTags(t, "2.png", "PixelsPerUnitX=27 PixelsPerUnitY=32 PixelUnits=0")
	applyLine(t, "-e scale=width=128:height=96 1.png out.png").succeeds(t)
	wantTags(t, "out.png", "PixelsPerUnitX=3 PixelsPerUnitY=4")
}
