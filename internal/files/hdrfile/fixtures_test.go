package hdrfile

import (
	"bytes"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr"
	"github.com/vkfx/vkfx/internal/files/hdrfile/exr/codec"
	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
)

const (
	alpha   = raster.Alpha
	halfOne = 0x3c00

	flagTiled     = 1 << 9
	flagDeep      = 1 << 11
	flagMultipart = 1 << 12
)

func appendWords(out []byte, words ...uint32) []byte {
	for _, word := range words {
		out = le.AppendUint32(out, word)
	}
	return out
}

var everything = Request{Color: true, Depth: true}

// pattern is exact in half and, at the size of the test files, in RGBE.
func pattern(channel, x, y int) float32 {
	return float32(channel) + float32(x/3+2*(y/2))/8
}

func opaquePattern(channel, x, y int) float32 {
	if channel == alpha {
		return 1
	}
	return pattern(channel, x, y)
}

func wideBits(i int) uint16 {
	if i%9973 == 0 {
		return uint16(i * 7919)
	}
	return uint16(i)
}

// pixels gives a component at a place.
type pixels func(component, x, y int) float32

// plane is one channel of pattern in every component.
func plane(channel int) pixels {
	return func(_, x, y int) float32 { return pattern(channel, x, y) }
}

func components(s Samples) int { return s.PixelBytes() / s.SampleBytes() }

func appendSample(out []byte, kind codec.Type, v float32) []byte {
	switch kind {
	case codec.Half:
		return le.AppendUint16(out, float16.Fromfloat32(v).Bits())
	case codec.Float:
		return le.AppendUint32(out, math.Float32bits(v))
	}
	return le.AppendUint32(out, uint32(v))
}

func rasterOf(size image.Point, samples Samples, value pixels) Raster {
	r, kind := Raster{Size: size, Samples: samples, Opaque: true}, codec.Float
	if samples == RGBAHalf {
		kind = codec.Half
	}
	for i := range size.X * size.Y {
		for c := range components(samples) {
			v := value(c, i%size.X, i/size.X)
			r.Pix = appendSample(r.Pix, kind, v)
			r.Opaque = r.Opaque && (c != alpha || v == 1)
		}
	}
	return r
}

func sampleAt(r *Raster, component, x, y int) float32 {
	sample := r.Row(y)[x*r.Samples.PixelBytes()+component*r.Samples.SampleBytes():]
	if r.Samples == RGBAHalf {
		return float16.Frombits(le.Uint16(sample)).Float32()
	}
	return math.Float32frombits(le.Uint32(sample))
}

func wantRaster(t *testing.T, got *Raster, want Raster) {
	t.Helper()
	if got == nil {
		t.Fatal("no raster")
	}
	if got.Size != want.Size || got.Samples != want.Samples || len(got.Pix) != len(want.Pix) {
		t.Fatalf("got %v in layout %d, want %v in layout %d", got.Size, got.Samples, want.Size, want.Samples)
	}
	for i := range got.Pix {
		if got.Pix[i] != want.Pix[i] {
			pixel, c := i/got.Samples.PixelBytes(), i/got.Samples.SampleBytes()%components(got.Samples)
			x, y := pixel%got.Size.X, pixel/got.Size.X
			t.Fatalf("component %d at %d,%d is %v, want %v", c, x, y, sampleAt(got, c, x, y), sampleAt(&want, c, x, y))
		}
	}
	if got.Opaque != want.Opaque {
		t.Errorf("Opaque is %v", got.Opaque)
	}
}

func readFile(tb testing.TB, elem ...string) []byte {
	tb.Helper()
	file, err := os.ReadFile(filepath.Join(elem...))
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func decoded(t *testing.T, file []byte, q Request) *Picture {
	t.Helper()
	picture, err := Decode(bytes.NewReader(file), q)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func encoded(tb testing.TB, f Format, img Raster) []byte {
	tb.Helper()
	var file bytes.Buffer
	if _, err := Encode(&file, f, img, Options{}); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

func wantRefusal(t *testing.T, file []byte, q Request, words string) {
	t.Helper()
	_, err := Decode(bytes.NewReader(file), q)
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got error %v, want one line with %q", err, words)
	}
}

// exrFile builds an uncompressed EXR without the package's writer. Channel i of
// its list holds pattern i, counted from the corner of the data window.
type exrFile struct {
	channels      string // names, half unless followed by :float or :uint
	data, display image.Rectangle
	tile          image.Point
	backwards     bool // the chunks are stored last first
	flags         uint32
	compression   byte
	sampling      uint32
	extra         []byte // attributes, which replace earlier ones of their names
}

var smallSize = image.Pt(7, 5)

func attribute(name, typeName string, value []byte) []byte {
	return append(appendWords([]byte(name+"\x00"+typeName+"\x00"), uint32(len(value))), value...)
}

func box(r image.Rectangle) []byte {
	return appendWords(nil, uint32(r.Min.X), uint32(r.Min.Y), uint32(r.Max.X-1), uint32(r.Max.Y-1))
}

type builtChannel struct {
	name    string
	kind    codec.Type
	pattern int
}

func (e exrFile) withDefaults() (exrFile, []builtChannel) {
	if e.data.Empty() {
		e.data = image.Rectangle{Max: smallSize}
	}
	if e.display.Empty() {
		e.display = e.data
	}
	var channels []builtChannel
	for i, field := range strings.FieldsFunc(e.channels, func(r rune) bool { return r == ' ' }) {
		name, kind, _ := strings.Cut(field, ":")
		kinds := map[string]codec.Type{"": codec.Half, "float": codec.Float, "uint": codec.Uint, "bad": 3}
		channels = append(channels, builtChannel{name, kinds[kind], i})
	}
	slices.SortFunc(channels, func(a, b builtChannel) int { return strings.Compare(a.name, b.name) })
	return e, channels
}

func (e exrFile) header() []byte {
	e, channels := e.withDefaults()
	var list, tiles []byte
	for _, c := range channels {
		list = appendWords(append(list, c.name+"\x00"...), uint32(c.kind), 0, max(e.sampling, 1), max(e.sampling, 1))
	}
	if e.tile.X > 0 {
		e.flags |= flagTiled
		tiles = attribute("tiles", "tiledesc", append(appendWords(nil, uint32(e.tile.X), uint32(e.tile.Y)), 0))
	}
	order := byte(0)
	if e.backwards {
		order = 1
	}
	return slices.Concat(
		appendWords([]byte(exr.Magic), 2|e.flags),
		attribute("channels", "chlist", append(list, 0)),
		attribute("compression", "compression", []byte{e.compression}),
		attribute("dataWindow", "box2i", box(e.data)),
		attribute("displayWindow", "box2i", box(e.display)),
		attribute("lineOrder", "lineOrder", []byte{order}),
		tiles, e.extra, []byte{0})
}

func (e exrFile) chunks() (chunks [][]byte) {
	e, channels := e.withDefaults()
	size, step := e.data.Size(), e.tile
	if step.X == 0 {
		step = image.Pt(size.X, 1)
	}
	for top := 0; top < size.Y; top += step.Y {
		for left := 0; left < size.X; left += step.X {
			var raw []byte
			for y := top; y < min(top+step.Y, size.Y); y++ {
				for _, c := range channels {
					for x := left; x < min(left+step.X, size.X); x++ {
						raw = appendSample(raw, c.kind, pattern(c.pattern, x, y))
					}
				}
			}
			place := appendWords(nil, uint32(e.data.Min.Y+top))
			if e.tile.X > 0 {
				place = appendWords(nil, uint32(left/step.X), uint32(top/step.Y), 0, 0)
			}
			chunks = append(chunks, append(appendWords(place, uint32(len(raw))), raw...))
		}
	}
	return chunks
}

func (e exrFile) bytes() []byte {
	return e.around(e.chunks())
}

func (e exrFile) around(chunks [][]byte) []byte {
	head := e.header()
	file := slices.Concat(head, make([]byte, 8*len(chunks)))
	for i := range chunks {
		if e.backwards {
			i = len(chunks) - 1 - i
		}
		le.PutUint64(file[len(head)+8*i:], uint64(len(file)))
		file = append(file, chunks[i]...)
	}
	return file
}

// smallFiles has every way of storing pixels. Each needs its last byte.
func smallFiles(tb testing.TB) map[string][]byte {
	files := map[string][]byte{
		"layers.exr": exrFile{channels: "V.Combined.R V.Combined.A:float V.Depth.Z:uint", backwards: true}.bytes(),
		"tiles.exr":  exrFile{channels: "Y Z", tile: image.Pt(4, 3), display: image.Rect(-1, 1, 6, 9)}.bytes(),
		"zip.exr":    encoded(tb, EXR, rasterOf(image.Pt(20, 18), RGBAHalf, pattern)),
		"flat.hdr":   encoded(tb, Radiance, rasterOf(smallSize, RGBAHalf, pattern)),
		"old.hdr":    radianceFile("+X 1 +Y 4", 9, 8, 7, 130, 1, 1, 1, 3),
		"gray.pfm":   encoded(tb, PFM, rasterOf(smallSize, GrayFloat, pattern)),
	}
	for _, name := range []string{"lines_piz.exr", "tiles_piz.exr", "tiles_rle.exr", "wide_piz.exr", "opencv.hdr", "opencv.pfm"} {
		files[name] = readFile(tb, "testdata", name)
	}
	return files
}

func radianceFile(resolution string, data ...byte) []byte {
	return append([]byte("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"+resolution+"\n"), data...)
}
