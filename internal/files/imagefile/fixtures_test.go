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
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/pixel"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// An option adjusts an output.
type option func(*codec.Output)

func keepGray(o *codec.Output)            { o.Gray = true }
func quality(q int) option                { return func(o *codec.Output) { o.Quality = q } }
func chroma(c image.Point) option         { return func(o *codec.Output) { o.Coding.Chroma = c } }
func carrying(p codec.Passthrough) option { return func(o *codec.Output) { o.Passthrough = p } }

func encode(f Format, frame pixel.Frame, options ...option) (_ []byte, warnings []string, err error) {
	var file bytes.Buffer
	o := codec.Output{Frame: frame}
	for _, adjust := range options {
		adjust(&o)
	}
	warnings, err = Encode(&file, f, o)
	return file.Bytes(), warnings, err
}

func encoded(tb testing.TB, f Format, frame pixel.Frame, options ...option) []byte {
	tb.Helper()
	file, _, err := encode(f, frame, options...)
	check(tb, err)
	return file
}

var everything = codec.Request{Color: true, Depth: true}

func decode(file []byte, q codec.Request) (*codec.Picture, Format, error) {
	return Decode(bytes.NewReader(file), q)
}

func decodedWith(tb testing.TB, file []byte, q codec.Request) *codec.Picture {
	tb.Helper()
	picture, _, err := decode(file, q)
	check(tb, err)
	return picture
}

func decoded(tb testing.TB, file []byte) *codec.Picture {
	tb.Helper()
	return decodedWith(tb, file, everything)
}

func readFile(tb testing.TB, elem ...string) []byte {
	tb.Helper()
	file, err := os.ReadFile(filepath.Join(elem...))
	check(tb, err)
	return file
}

// noise is random in every channel, alpha included. Floats get every kind of value, NaN too.
func noise(width, height int, format pixel.Format) pixel.Frame {
	alphas := map[pixel.Format]pixel.Alpha{
		pixel.RGBA16F: pixel.Premultiplied, pixel.RGBA32F: pixel.Premultiplied, pixel.Gray32F: pixel.Opaque,
	}
	f := codec.NewFrame(image.Pt(width, height), format, alphas[format])
	_, _ = rand.NewChaCha8([32]byte{}).Read(codec.Pix(f))
	return f
}

// madeOpaque and madeGray change a frame in place, and leave the encoder to find that out.
func madeOpaque(f pixel.Frame) pixel.Frame {
	codec.FillAlpha(f)
	return f
}

func madeGray(f pixel.Frame) pixel.Frame {
	size := pixel.SampleBytes(f.Layout)
	for px := range slices.Chunk(codec.Pix(f), 4*size) {
		copy(px, bytes.Repeat(px[:size], 3))
	}
	return madeOpaque(f)
}

func flat(c color.NRGBA) pixel.Frame {
	return pixel.FrameIn(bytes.Repeat([]byte{c.R, c.G, c.B, c.A}, 16*16), pixel.Layout{Size: image.Pt(16, 16)}, 1)
}

// wantSame compares every bit, and of floats also what their alpha means.
func wantSame(t *testing.T, got, want pixel.Frame) {
	t.Helper()
	if got.Size != want.Size || got.Format != want.Format || isFloat(want) && got.Alpha != want.Alpha {
		t.Fatalf("got %v of %v with alpha %d, want %v of %v with alpha %d",
			got.Size, got.Format, got.Alpha, want.Size, want.Format, want.Alpha)
	}
	for i := range want.Size.X * want.Size.Y {
		size := codec.PixelBytes(want)
		if g, w := codec.Pix(got)[i*size:][:size], codec.Pix(want)[i*size:][:size]; !bytes.Equal(g, w) {
			t.Fatalf("pixel %d,%d is % x, want % x", i%want.Size.X, i/want.Size.X, g, w)
		}
	}
}

// noFrame is what a picture has for one that was not asked for, or that the file lacks.
var noFrame pixel.Frame

// wantWhole checks that a decoded frame is valid, unpadded and within a limit.
func wantWhole(t *testing.T, f pixel.Frame, maxSide int) {
	t.Helper()
	f.PixelAspect = 0 // a file's may be extreme
	if err := pixel.CheckFrame(f); err != nil || len(codec.Pix(f)) != f.Bytes() || max(f.Size.X, f.Size.Y) > maxSide {
		t.Fatalf("got a frame of %v with %d bytes: %v", f.Size, len(codec.Pix(f)), err)
	}
}

func wantPixel(t *testing.T, f pixel.Frame, x, y int, want color.NRGBA, tolerance byte) {
	t.Helper()
	got := codec.Row(rescaled(f, 1), y)[4*x:][:4]
	for c, w := range []byte{want.R, want.G, want.B, want.A} {
		if max(got[c], w)-min(got[c], w) > tolerance {
			t.Fatalf("pixel %d,%d is %v, want %v ± %d", x, y, got, want, tolerance)
		}
	}
}

func wantRefusal(t *testing.T, file []byte, q codec.Request, words string) {
	t.Helper()
	_, _, err := decode(file, q)
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got error %v, want one line with %q", err, words)
	}
}

// wantWarning wants one warning with a phrase, or none if that is empty.
func wantWarning(t *testing.T, warnings []string, phrase string) {
	t.Helper()
	if len(warnings) != min(len(phrase), 1) || !strings.Contains(strings.Join(warnings, ""), phrase) {
		t.Errorf("warnings are %q, want %q", warnings, phrase)
	}
}

func withChunk(png []byte, name string, data []byte) []byte {
	const afterHeader = 33
	body := append([]byte(name), data...)
	body = be.AppendUint32(body, crc32.ChecksumIEEE(body))
	return slices.Concat(png[:afterHeader], be.AppendUint32(nil, uint32(len(data))), body, png[afterHeader:])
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
func tagged(t *testing.T, img pixel.Frame, f Format, profile []byte) []byte {
	t.Helper()
	file := encoded(t, f, img, quality(100), keepGray)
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

// parametric is a curve of one of ICC's functions, of which 0 is a gamma.
func parametric(function byte, parameters ...float64) []byte {
	return fixedPoint("para\x00\x00\x00\x00\x00"+string(function)+"\x00\x00", parameters...)
}

// rgbProfile takes the XYZ under D50 of red, green and blue, and a curve for each or one for all.
func rgbProfile(primaries mgl64.Mat3, curves ...[]byte) []byte {
	var tags []profileTag
	for i, name := range []string{"r", "g", "b"} {
		xyz := fixedPoint("XYZ \x00\x00\x00\x00", primaries[3*i:][:3]...)
		tags = append(tags, profileTag{name + "XYZ", xyz}, profileTag{name + "TRC", curves[i%len(curves)]})
	}
	return iccProfile("RGB ", tags...)
}

var (
	sRGBCurve = parametric(3, 2.4, 1/1.055, 0.055/1.055, 1/12.92, 0.04045)
	sRGBToXYZ = mgl64.Mat3{0.43607, 0.22249, 0.01392, 0.38515, 0.71687, 0.09708, 0.14307, 0.06061, 0.71410}
	p3ToXYZ   = mgl64.Mat3{0.51512, 0.24120, -0.00105, 0.29198, 0.69225, 0.04189, 0.15710, 0.06657, 0.78407}

	displayP3  = rgbProfile(p3ToXYZ, sRGBCurve)
	plainSRGB  = rgbProfile(sRGBToXYZ, sRGBCurve)
	roundSRGB  = rgbProfile(mgl64.Mat3{0.4358, 0.2224, 0.0139, 0.3854, 0.7170, 0.0971, 0.1430, 0.0606, 0.7139}, sRGBCurve)
	linearGray = iccProfile("GRAY", profileTag{"kTRC", parametric(0, 1)})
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
