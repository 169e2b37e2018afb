package imagefile

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
	"github.com/vkfx/vkfx/internal/pixel"
)

const (
	alpha   = 3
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

func appendSample(out []byte, kind compress.Type, v float32) []byte {
	switch kind {
	case compress.Half:
		return le.AppendUint16(out, float16.Fromfloat32(v).Bits())
	case compress.Float:
		return le.AppendUint32(out, math.Float32bits(v))
	}
	return le.AppendUint32(out, uint32(v))
}

// floatFrame has the alpha that a decoder gives such pixels.
func floatFrame(size image.Point, format pixel.Format, value pixels) pixel.Frame {
	f, kind := codec.NewFrame(size, format, pixel.Opaque), compress.Float
	if format == pixel.RGBA16F {
		kind = compress.Half
	}
	pix := codec.Pix(f)[:0]
	for i := range size.X * size.Y {
		for c := range pixel.Describe(format).Channels {
			v := value(c, i%size.X, i/size.X)
			pix = appendSample(pix, kind, v)
			if c == alpha && v != 1 {
				f.Alpha = pixel.Premultiplied
			}
		}
	}
	return f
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
	kind    compress.Type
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
		kinds := map[string]compress.Type{"": compress.Half, "float": compress.Float, "uint": compress.Uint, "bad": 3}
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

func (e exrFile) bytes() []byte { return e.around(e.chunks()) }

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
func smallFiles(tb testing.TB) [][]byte {
	files := [][]byte{
		exrFile{channels: "V.Combined.R V.Combined.A:float V.Depth.Z:uint", backwards: true}.bytes(),
		exrFile{channels: "Y Z", tile: image.Pt(4, 3), display: image.Rect(-1, 1, 6, 9)}.bytes(),
		encoded(tb, EXR, floatFrame(image.Pt(20, 18), pixel.RGBA16F, pattern)),
		encoded(tb, Radiance, floatFrame(smallSize, pixel.RGBA16F, pattern)),
		radianceFile("+X 1 +Y 4", 9, 8, 7, 130, 1, 1, 1, 3),
		encoded(tb, PFM, floatFrame(smallSize, pixel.Gray32F, pattern)),
	}
	for name := range strings.FieldsSeq("lines_piz.exr tiles_piz.exr tiles_rle.exr wide_piz.exr opencv.hdr opencv.pfm") {
		files = append(files, readFile(tb, "testdata", name))
	}
	return files
}

func radianceFile(resolution string, data ...byte) []byte {
	return append([]byte("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"+resolution+"\n"), data...)
}
