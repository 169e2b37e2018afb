package ifd

import (
	"fmt"
	"math"
	"slices"
)

// Type is the type of a field's values.
type Type uint16

// The types that are told apart here.
const (
	Byte      Type = 1
	Short     Type = 3
	Long      Type = 4
	Rational  Type = 5
	Undefined Type = 7
	Pointer   Type = 13 // the offset of a directory
	long8     Type = 16
	pointer8  Type = 18
)

// size is in bytes, and 0 for a type that no specification has.
func (t Type) size() uint64 {
	const utf8 = 129
	switch t {
	case Byte, 2, 6, Undefined, utf8:
		return 1
	case Short, 8:
		return 2
	case Long, 9, 11, Pointer:
		return 4
	case Rational, 10, 12, long8, 17, pointer8:
		return 8
	}
	return 0
}

// A Field is a tag with its values, in the byte order of their file.
type Field struct {
	Tag  Tag
	Type Type
	Data []byte
}

// Field reads all of a tag's values, unless they take more than limit bytes. An
// absent tag has none.
func (d Directory) Field(t Tag, limit int) (Field, error) {
	e := d.entries[t]
	if size := e.kind.size(); size > 0 && e.count > uint64(limit)/size {
		return Field{}, fmt.Errorf("tag %d has more than %d bytes", t, limit)
	}
	data, err := d.values(t, e.count)
	return Field{t, e.kind, data}, err
}

// values reads the first of a tag's values, up to limit.
func (d Directory) values(t Tag, limit uint64) ([]byte, error) {
	e, ok := d.entries[t]
	size, count := e.kind.size(), min(e.count, limit)
	switch {
	case !ok:
		return nil, nil
	case size == 0:
		return nil, fmt.Errorf("tag %d has the unknown type %d", t, e.kind)
	case e.count <= uint64(d.word)/size:
		return e.value[:count*size], nil
	}
	return d.read(d.number(e.value), count*size)
}

// Uints reads the first of a tag's unsigned integers, up to limit.
func (d Directory) Uints(t Tag, limit int) ([]uint64, error) {
	data, err := d.values(t, uint64(limit))
	if len(data) == 0 {
		return nil, err
	}
	kind := d.entries[t].kind
	if !slices.Contains([]Type{Byte, Short, Long, Pointer, long8, pointer8}, kind) {
		return nil, fmt.Errorf("tag %d holds no unsigned integers", t)
	}
	values := make([]uint64, 0, uint64(len(data))/kind.size())
	for value := range slices.Chunk(data, int(kind.size())) {
		values = append(values, d.number(value))
	}
	return values, nil
}

// Uint returns a tag's first integer, or fallback if it has none that can be read.
func (d Directory) Uint(t Tag, fallback uint64) uint64 {
	if values, _ := d.Uints(t, 1); len(values) > 0 {
		return values[0]
	}
	return fallback
}

// Int is Uint for a size or a code, which it clamps below 2³¹.
func (d Directory) Int(t Tag, fallback int) int {
	return int(min(d.Uint(t, uint64(fallback)), math.MaxInt32))
}

// Ratio returns a tag's first fraction or integer, or 0 if it has none that can be read.
func (d Directory) Ratio(t Tag) float64 {
	if d.entries[t].kind != Rational {
		return float64(d.Uint(t, 0))
	}
	data, _ := d.values(t, 1)
	if len(data) == 0 || d.Order.Uint32(data[4:]) == 0 {
		return 0
	}
	return float64(d.Order.Uint32(data)) / float64(d.Order.Uint32(data[4:]))
}

// Tag is the number of a field.
type Tag uint16

// Tags of TIFF 6.0, its supplements and EXIF, by the names that they have there.
const (
	ImageWidth                Tag = 256
	ImageLength               Tag = 257
	BitsPerSample             Tag = 258
	Compression               Tag = 259
	PhotometricInterpretation Tag = 262
	FillOrder                 Tag = 266
	StripOffsets              Tag = 273
	Orientation               Tag = 274
	SamplesPerPixel           Tag = 277
	RowsPerStrip              Tag = 278
	StripByteCounts           Tag = 279
	XResolution               Tag = 282
	YResolution               Tag = 283
	PlanarConfiguration       Tag = 284
	T4Options                 Tag = 292
	ResolutionUnit            Tag = 296
	Predictor                 Tag = 317
	ColorMap                  Tag = 320
	TileWidth                 Tag = 322
	TileLength                Tag = 323
	TileOffsets               Tag = 324
	TileByteCounts            Tag = 325
	InkSet                    Tag = 332
	ExtraSamples              Tag = 338
	SampleFormat              Tag = 339
	JPEGTables                Tag = 347
	YCbCrPositioning          Tag = 531
	XMP                       Tag = 700
	ExifIFD                   Tag = 34665
	ICCProfile                Tag = 34675
	GPSIFD                    Tag = 34853
	ColorSpace                Tag = 40961
	PixelXDimension           Tag = 40962
	PixelYDimension           Tag = 40963
	InteroperabilityIFD       Tag = 40965
	FocalPlaneXResolution     Tag = 41486
	FocalPlaneYResolution     Tag = 41487
	FocalPlaneResolutionUnit  Tag = 41488
)
