package tiff

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"

	"github.com/hhrutter/lzw"
	"github.com/klauspost/compress/zlib"
	"golang.org/x/sync/errgroup"

	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/files/metadata"
)

// Compression is a lossless way to store strips.
type Compression int

// The compressions that are written.
const (
	None Compression = iota
	LZW
	ZIP
)

// Options is what a file holds beside its pixels.
type Options struct {
	Compression Compression
	Resolution  metadata.Resolution
	metadata.Blocks
}

// stripBytes is large enough that restarting the compressor costs little.
const stripBytes = 256 << 10

// Encode writes r in little-endian strips. It stores red alone if r is Gray, and
// alpha if r has it.
func Encode(w io.Writer, r *Raster, o Options) error {
	e := encoder{Raster: r, Options: o, channels: []int{0, 1, 2}, predictor: noPredictor}
	if r.Gray {
		e.channels = e.channels[:1]
	}
	if r.Alpha != NoAlpha {
		e.channels = append(e.channels, 3)
	}
	if o.Compression != None {
		e.predictor = differences
		if r.Sample.IsFloat() {
			e.predictor = bytePlanes
		}
	}
	e.rowBytes = r.Size.X * len(e.channels) * r.Sample.Size()
	e.rows = min(max(stripBytes/e.rowBytes, 1), r.Size.Y)

	// The header lists the strips' lengths, so compressed ones are held until all are known.
	strips := make([][]byte, (r.Size.Y-1)/e.rows+1)
	lengths := make([]int, len(strips))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range strips {
		lengths[i] = e.rowBytes * min(e.rows, r.Size.Y-i*e.rows)
		if o.Compression != None {
			group.Go(func() (err error) {
				strips[i], err = e.compress(e.strip(nil, i))
				lengths[i] = len(strips[i])
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	head, err := e.head(lengths)
	if err != nil {
		return err
	}
	_, err = w.Write(head)
	var plain []byte
	for i := 0; i < len(strips) && err == nil; i++ {
		if o.Compression == None {
			plain = e.strip(plain, i)
			strips[i] = plain
		}
		_, err = w.Write(strips[i])
	}
	return err
}

type encoder struct {
	*Raster
	Options
	channels       []int // those of the raster that are stored
	predictor      predictor
	rowBytes, rows int // in a strip
}

// strip returns the ith as it is before compression, in buffer if that has room.
func (e *encoder) strip(buffer []byte, i int) []byte {
	rows, size := min(e.rows, e.Size.Y-i*e.rows), e.Sample.Size()
	buffer = slices.Grow(buffer[:0], (rows+1)*e.rowBytes)[:(rows+1)*e.rowBytes]
	scratch := buffer[rows*e.rowBytes:]
	for y := range rows {
		row := buffer[y*e.rowBytes:][:e.rowBytes]
		for to, from := range e.channels {
			copySamples(row[to*size:], len(e.channels)*size, e.row(i*e.rows + y)[from*size:], 4*size, size, e.Size.X)
		}
		if e.Sample == Uint16 {
			reverseSamples(row, size)
		}
		e.predictor.apply(row, scratch, rowLayout{size, len(e.channels), binary.LittleEndian})
	}
	return buffer[:rows*e.rowBytes]
}

func (e *encoder) compress(strip []byte) ([]byte, error) {
	var packed bytes.Buffer
	var w io.WriteCloser
	if e.Compression == LZW {
		const earlyChange = true // TIFF widens its codes one code sooner than GIF does
		w = lzw.NewWriter(&packed, earlyChange)
	} else {
		w = zlib.NewWriter(&packed)
	}
	if _, err := w.Write(strip); err != nil {
		return nil, err
	}
	err := w.Close()
	return packed.Bytes(), err
}

// head returns all that comes before strips of the given lengths.
func (e *encoder) head(lengths []int) ([]byte, error) {
	tree := metadata.EXIFTree(e.EXIF, binary.LittleEndian)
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
	each := func(v int) []int { return slices.Repeat([]int{v}, len(e.channels)) }
	t.SetUints(ifd.ImageWidth, ifd.Long, e.Size.X)
	t.SetUints(ifd.ImageLength, ifd.Long, e.Size.Y)
	t.SetUints(ifd.RowsPerStrip, ifd.Long, e.rows)
	t.SetUints(ifd.SamplesPerPixel, ifd.Short, len(e.channels))
	t.SetUints(ifd.BitsPerSample, ifd.Short, each(8*e.Sample.Size())...)
	t.SetUints(ifd.PlanarConfiguration, ifd.Short, interleaved)
	t.SetUints(ifd.Compression, ifd.Short, int([...]scheme{None: uncompressed, LZW: lzwScheme, ZIP: deflate}[e.Compression]))
	t.SetUints(ifd.PhotometricInterpretation, ifd.Short, int(rgb))
	if e.Gray {
		t.SetUints(ifd.PhotometricInterpretation, ifd.Short, int(blackIsZero))
	}
	if e.Sample.IsFloat() {
		t.SetUints(ifd.SampleFormat, ifd.Short, each(floatFormat)...)
	}
	if e.Alpha != NoAlpha {
		t.SetUints(ifd.ExtraSamples, ifd.Short, int(e.Alpha))
	}
	if e.predictor != noPredictor {
		t.SetUints(ifd.Predictor, ifd.Short, int(e.predictor))
	}
	e.Resolution.Set(t)
	if len(e.XMP) > 0 {
		t.Set(ifd.Field{Tag: ifd.XMP, Type: ifd.Byte, Data: e.XMP})
	}
	if len(e.Profile) > 0 {
		t.Set(ifd.Field{Tag: ifd.ICCProfile, Type: ifd.Undefined, Data: e.Profile})
	}
}
