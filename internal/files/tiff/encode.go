package tiff

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/hhrutter/lzw"
	"github.com/klauspost/compress/zlib"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Compressions names those that are written, which are lossless.
var Compressions = []string{"none", "lzw", "zip", "deflate"}

var schemeByName = map[string]scheme{
	"": uncompressed, "none": uncompressed, "lzw": lzwScheme, "zip": deflate, "deflate": deflate,
}

// stripBytes is large enough that restarting the compressor costs little.
const stripBytes = 256 << 10

// Encode writes little-endian strips. Unless a compression is named, it keeps that of an input TIFF.
func Encode(w *codec.Writer, o *codec.Output) error {
	if extras := o.Coding.TIFFExtras; len(extras) > 0 {
		o.Warn("the input's " + strings.Join(extras, " and ") + " are dropped")
	}
	e := encoder{
		Output: o, sampleBytes: pixel.SampleBytes(o.Layout), float: pixel.Describe(o.Format).Float,
		scheme: schemeByName[cmp.Or(o.Compression, o.Coding.TIFFCompression)], predictor: noPredictor,
	}
	if e.scheme != uncompressed {
		e.predictor = horizontal
		if e.float {
			e.predictor = floatingPoint
		}
	}
	e.rowBytes = o.Size.X * o.Channels * e.sampleBytes
	e.rows = min(max(stripBytes/e.rowBytes, 1), o.Size.Y)

	// The header lists the strips' lengths, so compressed ones are held until all are known.
	strips := make([][]byte, (o.Size.Y-1)/e.rows+1)
	lengths := make([]int, len(strips))
	err := codec.ForEach(len(strips), len(strips), func(i int) (err error) {
		lengths[i] = e.rowBytes * min(e.rows, o.Size.Y-i*e.rows)
		if e.scheme != uncompressed {
			strips[i], err = e.compress(e.strip(nil, i))
			lengths[i] = len(strips[i])
		}
		return err
	})
	if err != nil {
		return err
	}
	head, err := e.head(lengths)
	if err != nil {
		return err
	}
	w.Put(head)
	var strip []byte
	for i := 0; i < len(strips) && w.Err == nil; i++ {
		if e.scheme == uncompressed {
			strip = e.strip(strip, i)
			strips[i] = strip
		}
		w.Put(strips[i])
	}
	return w.Err
}

type encoder struct {
	*codec.Output
	sampleBytes    int
	float          bool
	scheme         scheme
	predictor      predictor
	rowBytes, rows int // in a strip
}

// strip returns the ith as it is before compression, in buffer if that has room.
func (e *encoder) strip(buffer []byte, i int) []byte {
	rows, size := min(e.rows, e.Size.Y-i*e.rows), e.sampleBytes
	buffer = slices.Grow(buffer[:0], (rows+1)*e.rowBytes)[:(rows+1)*e.rowBytes]
	scratch := buffer[rows*e.rowBytes:]
	for y := range rows {
		row := buffer[y*e.rowBytes:][:e.rowBytes]
		from := codec.Row(e.Frame, i*e.rows+y)
		for c := range e.Channels {
			copySamples(row[c*size:], e.Channels*size, from[c*size:], 4*size, size, e.Size.X)
		}
		e.predictor.apply(row, scratch, rowLayout{size, e.Channels, binary.LittleEndian})
	}
	return buffer[:rows*e.rowBytes]
}

func (e *encoder) compress(strip []byte) ([]byte, error) {
	var packed bytes.Buffer
	var w io.WriteCloser
	if e.scheme == lzwScheme {
		const earlyChange = true // TIFF widens its codes one code sooner than GIF does
		w = lzw.NewWriter(&packed, earlyChange)
	} else {
		w = zlib.NewWriter(&packed)
	}
	_, err := w.Write(strip)
	err = cmp.Or(err, w.Close())
	return packed.Bytes(), err
}

// head returns all that comes before strips of the given lengths.
func (e *encoder) head(lengths []int) ([]byte, error) {
	tree := metadata.EXIFTree(e.Blocks.EXIF, binary.LittleEndian)
	t := tree.Root
	e.setTags(t)
	offsets := make([]int, len(lengths))
	t.SetUints(ifd.StripByteCounts, ifd.Long, lengths...)
	t.SetUints(ifd.StripOffsets, ifd.Long, offsets...)
	end := len(tree.Head())
	for i, length := range lengths {
		offsets[i], end = end, end+length
	}
	if int64(end) > math.MaxUint32 {
		return nil, fmt.Errorf("%dx%d is too large for TIFF, which holds 4 GiB", e.Size.X, e.Size.Y)
	}
	t.SetUints(ifd.StripOffsets, ifd.Long, offsets...)
	return tree.Head(), nil
}

func (e *encoder) setTags(t ifd.Table) {
	const interleaved = 1
	each := func(v int) []int { return slices.Repeat([]int{v}, e.Channels) }
	t.SetUints(ifd.ImageWidth, ifd.Long, e.Size.X)
	t.SetUints(ifd.ImageLength, ifd.Long, e.Size.Y)
	t.SetUints(ifd.RowsPerStrip, ifd.Long, e.rows)
	t.SetUints(ifd.SamplesPerPixel, ifd.Short, e.Channels)
	t.SetUints(ifd.BitsPerSample, ifd.Short, each(8*e.sampleBytes)...)
	t.SetUints(ifd.PlanarConfiguration, ifd.Short, interleaved)
	t.SetUints(ifd.Compression, ifd.Short, int(e.scheme))
	t.SetUints(ifd.PhotometricInterpretation, ifd.Short, int(rgb))
	if e.Channels == 1 {
		t.SetUints(ifd.PhotometricInterpretation, ifd.Short, int(blackIsZero))
	}
	if e.float {
		t.SetUints(ifd.SampleFormat, ifd.Short, each(floatFormat)...)
	}
	if e.Channels == 4 && e.float && e.Alpha == pixel.Premultiplied {
		t.SetUints(ifd.ExtraSamples, ifd.Short, int(associated))
	} else if e.Channels == 4 {
		t.SetUints(ifd.ExtraSamples, ifd.Short, int(unassociated))
	}
	if e.predictor != noPredictor {
		t.SetUints(ifd.Predictor, ifd.Short, int(e.predictor))
	}
	e.Resolution.Set(t)
	if len(e.Blocks.XMP) > 0 {
		t.Set(ifd.Field{Tag: ifd.XMP, Type: ifd.Byte, Data: e.Blocks.XMP})
	}
	if len(e.Blocks.Profile) > 0 {
		t.Set(ifd.Field{Tag: ifd.ICCProfile, Type: ifd.Undefined, Data: e.Blocks.Profile})
	}
}
