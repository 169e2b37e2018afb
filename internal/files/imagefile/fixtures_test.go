package imagefile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/ifd"
)

var be, le = binary.BigEndian, binary.LittleEndian

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func encoded(tb testing.TB, img image.Image, f Format, o Options) []byte {
	tb.Helper()
	var file bytes.Buffer
	_, err := Encode(&file, img, f, o)
	check(tb, err)
	return file.Bytes()
}

func decoded(t *testing.T, file []byte) *Picture {
	t.Helper()
	picture, err := Decode(bytes.NewReader(file), Request{})
	check(t, err)
	return picture
}

// noise is random in every channel, alpha included.
func noise(width, height, depth int) raster {
	r := newRaster(width, height, depth)
	_, _ = rand.NewChaCha8([32]byte{}).Read(r.pix)
	return r
}

// edited changes each pixel of r in place.
func edited(r raster, edit func(r raster, px []byte)) raster {
	for px := range slices.Chunk(r.pix, 4*r.depth) {
		edit(r, px)
	}
	return r
}

func makeOpaque(r raster, px []byte) { r.set(px, 3, r.full()) }

func makeGray(r raster, px []byte) {
	makeOpaque(r, px)
	r.set(px, 1, r.get(px, 0))
	r.set(px, 2, r.get(px, 0))
}

func flat(c color.NRGBA) image.Image {
	return edited(newRaster(16, 16, 1), func(_ raster, px []byte) { copy(px, []byte{c.R, c.G, c.B, c.A}) }).image()
}

func wantSame(t *testing.T, got, want image.Image) {
	t.Helper()
	g, w := rasterOf(got), rasterOf(want)
	if got.Bounds() != w.bounds() || g.depth != w.depth {
		t.Fatalf("got a %T of %v, want a %T of %v", got, got.Bounds(), want, w.bounds())
	}
	for y := range w.height {
		if !bytes.Equal(g.row(y), w.row(y)) {
			t.Fatalf("row %d differs", y)
		}
	}
}

func wantPixel(t *testing.T, img image.Image, x, y int, want color.NRGBA, tolerance int32) {
	t.Helper()
	got := narrowed(rasterOf(img)).row(y)[4*x:][:4]
	for c, w := range []byte{want.R, want.G, want.B, want.A} {
		if off := int32(got[c]) - int32(w); max(off, -off) > tolerance {
			t.Fatalf("pixel %d,%d is %v, want %v ± %d", x, y, got, want, tolerance)
		}
	}
}

func wantWarning(t *testing.T, warnings []string, phrase string) {
	t.Helper()
	if len(warnings) != 1 || !strings.Contains(warnings[0], phrase) {
		t.Errorf("warnings are %q, want one with %q", warnings, phrase)
	}
}

func withChunk(png []byte, name string, data []byte) []byte {
	const afterHeader = 33
	body := append([]byte(name), data...)
	return slices.Concat(png[:afterHeader], be.AppendUint32(nil, uint32(len(data))), be.AppendUint32(body, crc32.ChecksumIEEE(body)), png[afterHeader:])
}

func withSegment(jpeg []byte, marker byte, data []byte) []byte {
	return slices.Concat(jpeg[:2], be.AppendUint16([]byte{0xff, marker}, uint16(2+len(data))), data, jpeg[2:])
}

type entry struct {
	Tag   ifd.Tag
	Type  ifd.Type
	Count uint32
	Value [4]byte
}

// withTag moves the directory of a little-endian TIFF to the end and sets an
// entry in it, with blob as its value if there is one.
func withTag(t *testing.T, tiff []byte, added entry, blob []byte) []byte {
	t.Helper()
	if blob != nil {
		added.Count = uint32(len(blob))
		le.PutUint32(added.Value[:], uint32(len(tiff)))
	}
	table := tiff[le.Uint32(tiff[4:]):]
	entries := make([]entry, le.Uint16(table))
	_, err := binary.Decode(table[2:], le, entries)
	check(t, err)
	entries = append(slices.DeleteFunc(entries, func(e entry) bool { return e.Tag == added.Tag }), added)
	slices.SortFunc(entries, func(a, b entry) int { return int(a.Tag) - int(b.Tag) })
	file := slices.Concat(tiff, blob)
	le.PutUint32(file[4:], uint32(len(file)))
	file, err = binary.Append(le.AppendUint16(file, uint16(len(entries))), le, entries)
	check(t, err)
	return le.AppendUint32(file, 0)
}

func exifBlock(turn byte) []byte {
	return append([]byte("MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01"), 0, turn, 0, 0, 0, 0, 0, 0)
}

// tagged encodes img with an ICC profile.
func tagged(t *testing.T, img image.Image, f Format, profile []byte) []byte {
	t.Helper()
	file := encoded(t, img, f, Options{Quality: 100, Gray: true})
	switch f {
	case JPEG:
		half := len(profile) / 2
		file = withSegment(file, 0xe2, append([]byte("ICC_PROFILE\x00\x01\x02"), profile[:half]...))
		return withSegment(file, 0xe2, append([]byte("ICC_PROFILE\x00\x02\x02"), profile[half:]...))
	case TIFF:
		return withTag(t, file, entry{Tag: ifd.ICCProfile, Type: 7}, profile)
	}
	chunk := bytes.NewBufferString("name\x00\x00")
	z := zlib.NewWriter(chunk)
	_, err := z.Write(profile)
	check(t, err)
	check(t, z.Close())
	return withChunk(file, "iCCP", chunk.Bytes())
}

func fixedPoint(prefix string, values ...float64) []byte {
	b := []byte(prefix)
	for _, v := range values {
		b = be.AppendUint32(b, uint32(int32(math.Round(v*65536))))
	}
	return b
}

type profileTag struct {
	name string
	data []byte
}

func iccProfile(space string, tags ...profileTag) []byte {
	header := make([]byte, 128)
	copy(header[8:], "\x04\x00\x00\x00mntr"+space+"XYZ ")
	copy(header[36:], "acsp")
	copy(header[68:], fixedPoint("", 0.9642, 1, 0.8249))
	table := be.AppendUint32(nil, uint32(len(tags)))
	var body []byte
	for _, t := range tags {
		table = be.AppendUint32(append(table, t.name...), uint32(132+12*len(tags)+len(body)))
		table = be.AppendUint32(table, uint32(len(t.data)))
		body = append(body, t.data...)
	}
	profile := slices.Concat(header, table, body)
	be.PutUint32(profile, uint32(len(profile)))
	return profile
}

// rgbProfile has sRGB's curve, and primaries given as XYZ under D50.
func rgbProfile(red, green, blue [3]float64) []byte {
	const xyz = "XYZ \x00\x00\x00\x00"
	curve := fixedPoint("para\x00\x00\x00\x00\x00\x03\x00\x00", 2.4, 1/1.055, 0.055/1.055, 1/12.92, 0.04045)
	return iccProfile("RGB ",
		profileTag{"rXYZ", fixedPoint(xyz, red[:]...)}, profileTag{"rTRC", curve},
		profileTag{"gXYZ", fixedPoint(xyz, green[:]...)}, profileTag{"gTRC", curve},
		profileTag{"bXYZ", fixedPoint(xyz, blue[:]...)}, profileTag{"bTRC", curve})
}

var (
	displayP3  = rgbProfile([3]float64{0.51512, 0.24120, -0.00105}, [3]float64{0.29198, 0.69225, 0.04189}, [3]float64{0.15710, 0.06657, 0.78407})
	plainSRGB  = rgbProfile([3]float64{0.43607, 0.22249, 0.01392}, [3]float64{0.38515, 0.71687, 0.09708}, [3]float64{0.14307, 0.06061, 0.71410})
	roundSRGB  = rgbProfile([3]float64{0.4358, 0.2224, 0.0139}, [3]float64{0.3854, 0.7170, 0.0971}, [3]float64{0.1430, 0.0606, 0.7139})
	linearGray = iccProfile("GRAY", profileTag{"kTRC", fixedPoint("para\x00\x00\x00\x00\x00\x00\x00\x00", 1)})
)

// flatVP8L is a lossless WebP chunk of one colour. Each of its prefix codes has
// a single symbol, so the pixels take no bits.
func flatVP8L(width, height int, c color.NRGBA) []byte {
	stream, used := make([]byte, 16), 0
	put := func(v, bits int) {
		for i := range bits {
			stream[used/8] |= byte(v>>i&1) << (used % 8)
			used++
		}
	}
	put(0x2f, 8)
	put(width-1, 14)
	put(height-1, 14)
	put(1, 7) // alpha is used; version 0; no transform, cache or meta codes
	for _, symbol := range []byte{c.G, c.R, c.B, c.A, 0} {
		put(0b101, 3) // a simple code of one 8-bit symbol
		put(int(symbol), 8)
	}
	return riffChunk("VP8L", stream)
}

func extendedWebP(flags, width, height byte, chunks ...[]byte) []byte {
	header := riffChunk("VP8X", []byte{flags, 0, 0, 0, width - 1, 0, 0, height - 1, 0, 0})
	return riffChunk("RIFF", []byte("WEBP"), header, slices.Concat(chunks...))
}
