package hdrfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"strings"
)

// The word after the magic number is the version and these flags.
const (
	exrVersion = 2

	flagTiled     = 1 << 9
	flagLongNames = 1 << 10
	flagDeep      = 1 << 11
	flagMultiPart = 1 << 12
)

type sampleType uint32

const (
	typeUint sampleType = iota
	typeHalf
	typeFloat
)

func (t sampleType) bytes() int {
	if t == typeHalf {
		return 2
	}
	return 4
}

type exrChannel struct {
	name string
	kind sampleType
	// before is the bytes per pixel of the channels ahead of this one. A line
	// holds all of one channel and then the next, so this one starts at before*width.
	before int
}

type exrHeader struct {
	channels      []exrChannel // sorted by name, the order of their samples
	pixelBytes    int          // over all channels
	compression   compression
	data, display image.Rectangle
	tiled         bool
	chunkSize     image.Point // pixels of a whole tile or block of scanlines
	warnings      []string
	length        int64 // bytes
}

// attributeTypes lists the attributes that are read. A size of 0 is any size.
var attributeTypes = map[string]struct {
	name string
	size int
}{
	"channels":       {"chlist", 0},
	"chromaticities": {"chromaticities", 32},
	"compression":    {"compression", 1},
	"dataWindow":     {"box2i", 16},
	"displayWindow":  {"box2i", 16},
	"tiles":          {"tiledesc", 9},
}

func readEXRHeader(src *source, sideLimit int) (*exrHeader, error) {
	in := &attributeReader{in: src.from(0), fileSize: src.size}
	start, err := in.bytes(8)
	if err != nil {
		return nil, err
	}
	version := le.Uint32(start[4:])
	if err := checkVersion(version); err != nil {
		return nil, err
	}
	values, err := in.attributes()
	if err != nil {
		return nil, err
	}
	h := &exrHeader{tiled: version&flagTiled != 0, length: in.at}
	required := []string{"channels", "compression", "dataWindow", "displayWindow"}
	if h.tiled {
		required = append(required, "tiles")
	}
	for _, name := range required {
		if values[name] == nil {
			return nil, damaged(EXR, "it has no "+name+" attribute")
		}
	}
	if h.display, err = parseWindow("image", values["displayWindow"], sideLimit); err != nil {
		return nil, err
	}
	// Overscan is cropped, so it does not count against the caller's limit.
	if h.data, err = parseWindow("data window", values["dataWindow"], 0); err != nil {
		return nil, err
	}
	if h.compression, err = parseCompression(values["compression"][0]); err != nil {
		return nil, err
	}
	if err := h.parseChannels(values["channels"]); err != nil {
		return nil, err
	}
	h.chunkSize = image.Pt(h.data.Dx(), compressions[h.compression].lines)
	if h.tiled {
		width, height := le.Uint32(values["tiles"]), le.Uint32(values["tiles"][4:])
		if width == 0 || height == 0 {
			return nil, damaged(EXR, "its tiles have no pixels")
		}
		h.chunkSize = image.Pt(int(min(width, maxSide)), int(min(height, maxSide)))
	}
	if value := values["chromaticities"]; value != nil && !isRec709(value) {
		h.warnings = append(h.warnings, "the file's primaries are not Rec. 709; its colours are used without conversion")
	}
	return h, nil
}

func checkVersion(word uint32) error {
	switch {
	case word&0xff != exrVersion:
		return fmt.Errorf("version %d of EXR can't be read, only version %d", word&0xff, exrVersion)
	case word&flagDeep != 0:
		return errors.New("deep EXR files can't be read, so flatten this one")
	case word&flagMultiPart != 0:
		return errors.New("multi-part EXR files can't be read, so save this one as a single part")
	case word&^(0xff|flagTiled|flagLongNames) != 0:
		return fmt.Errorf("the EXR file uses unknown features (flags %#x)", word&^0xff)
	}
	return nil
}

// parseWindow reads two corners, which are both inside the window.
func parseWindow(what string, box []byte, sideLimit int) (image.Rectangle, error) {
	var v [4]int64
	for i := range v {
		v[i] = int64(int32(le.Uint32(box[4*i:])))
	}
	if err := checkSize(what, v[2]-v[0]+1, v[3]-v[1]+1, sideLimit); err != nil {
		return image.Rectangle{}, err
	}
	return image.Rect(int(v[0]), int(v[1]), int(v[2]+1), int(v[3]+1)), nil
}

func (h *exrHeader) parseChannels(value []byte) error {
	// After the name: type, a hint and padding, sampling in x, sampling in y.
	const fieldBytes = 16
	for len(value) > 0 && value[0] != 0 {
		name, fields, _ := bytes.Cut(value, []byte{0})
		if len(name) > maxNameBytes || len(fields) < fieldBytes {
			return damaged(EXR, "its list of channels is malformed")
		}
		c := exrChannel{name: string(name), kind: sampleType(le.Uint32(fields))}
		if c.kind > typeFloat {
			return damaged(EXR, fmt.Sprintf("channel %q has an unknown type", c.name))
		}
		if le.Uint32(fields[8:]) != 1 || le.Uint32(fields[12:]) != 1 {
			return fmt.Errorf("channel %q is subsampled, which can't be read, so save the file as full RGB", c.name)
		}
		h.channels = append(h.channels, c)
		value = fields[fieldBytes:]
	}
	if len(h.channels) == 0 {
		return damaged(EXR, "it has no channels")
	}
	slices.SortFunc(h.channels, func(a, b exrChannel) int { return strings.Compare(a.name, b.name) })
	for i := range h.channels {
		c := &h.channels[i]
		if i > 0 && c.name == h.channels[i-1].name {
			return damaged(EXR, fmt.Sprintf("it has two channels named %q", c.name))
		}
		c.before = h.pixelBytes
		h.pixelBytes += c.kind.bytes()
	}
	return nil
}

func isRec709(value []byte) bool {
	// CIE x and y of red, green, blue and white.
	for i, want := range [...]float64{0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290} {
		if got := math.Float32frombits(le.Uint32(value[4*i:])); math.Abs(float64(got)-want) > 0.005 {
			return false
		}
	}
	return true
}

const maxNameBytes = 255

// attributeReader reads a header within its limit and the file's size.
type attributeReader struct {
	in       *bufio.Reader
	at       int64
	fileSize int64
}

func (r *attributeReader) advance(n int64) error {
	r.at += n
	switch {
	case r.at > maxEXRHeader:
		return headerTooLong(EXR)
	case r.at > r.fileSize:
		return io.ErrUnexpectedEOF
	}
	return nil
}

func (r *attributeReader) bytes(n int64) ([]byte, error) {
	if err := r.advance(n); err != nil {
		return nil, err
	}
	value := make([]byte, n)
	_, err := io.ReadFull(r.in, value)
	return value, err
}

func (r *attributeReader) skip(n int64) error {
	if err := r.advance(n); err != nil {
		return err
	}
	_, err := r.in.Discard(int(n))
	return err
}

func (r *attributeReader) name() (string, error) {
	text, err := r.in.ReadSlice(0)
	if len(text) > maxNameBytes+1 {
		return "", damaged(EXR, "a name in its header has no end")
	}
	if err != nil {
		return "", err
	}
	return string(text[:len(text)-1]), r.advance(int64(len(text)))
}

// attributes reads to the end of the header and returns those in attributeTypes.
func (r *attributeReader) attributes() (map[string][]byte, error) {
	values := map[string][]byte{}
	for {
		name, err := r.name()
		if err != nil || name == "" {
			return values, err
		}
		typeName, err := r.name()
		if err != nil {
			return nil, err
		}
		field, err := r.bytes(4)
		if err != nil {
			return nil, err
		}
		size := int64(le.Uint32(field))
		switch want, wanted := attributeTypes[name]; {
		case !wanted:
			err = r.skip(size)
		case typeName != want.name || want.size != 0 && size != int64(want.size):
			err = damaged(EXR, "its "+name+" attribute has the wrong type or size")
		default:
			values[name], err = r.bytes(size)
		}
		if err != nil {
			return nil, err
		}
	}
}
