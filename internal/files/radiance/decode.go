// Package radiance reads and writes Radiance RGBE (.hdr) files.
package radiance

import (
	"bufio"
	"cmp"
	"fmt"
	"image"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

// rgbe is three mantissas and the exponent they share.
type rgbe [4]byte

const (
	rgbeFormat = "32-bit_rle_rgbe"
	// A mantissa m under the exponent e stands for m * 2^(e-rgbeBias).
	rgbeBias = 136

	// Only scanlines of these lengths can be coded as runs of each component.
	minRunScanline = 8
	maxRunScanline = 0x7fff
	// A count byte above runFlag is a run, and any other is a number of literals.
	runFlag = 128
)

// rgbeUnit is the value of a mantissa of 1. Exponent 0 is black.
var rgbeUnit = func() (unit [256]float32) {
	for e := 1; e < len(unit); e++ {
		unit[e] = float32(math.Ldexp(1, e-rgbeBias))
	}
	return unit
}()

// floatBits does not add half a step to the mantissas as Radiance's own tools
// do. Most other readers don't, and it would tint pure colours.
func (p rgbe) floatBits() [3]uint32 {
	unit := rgbeUnit[p[3]]
	return [3]uint32{
		math.Float32bits(float32(p[0]) * unit),
		math.Float32bits(float32(p[1]) * unit),
		math.Float32bits(float32(p[2]) * unit),
	}
}

// axis is one direction of the file's order of pixels.
type axis struct {
	count int
	step  int // in pixels of the frame, counted along its rows
}

type header struct {
	size         image.Point
	first        int // the frame's index of the file's first pixel
	lines, along axis
	aspect       float32         // a pixel's width over its height
	length       int64           // bytes
	exposure     float64         // what the radiances were multiplied by; 0 if they are unscaled
	primaries    pixel.Primaries // zero if they are Rec. 709's
}

// readHeader ignores an invalid EXPOSURE or PRIMARIES, since real files have zeros in both.
func readHeader(src *codec.Source) (h header, _ error) {
	head, err := src.Head(codec.MaxTextHeader)
	if err != nil {
		return h, err
	}
	blankSeen, heightOverWidth := false, 1.0
	for line := range strings.Lines(string(head)) {
		if !strings.HasSuffix(line, "\n") {
			break
		}
		h.length += int64(len(line))
		line = strings.TrimSpace(line)
		key := line[:strings.Index(line, "=")+1]
		value := strings.TrimSpace(line[len(key):])
		number, errNumber := strconv.ParseFloat(value, 64)
		switch {
		case line == "":
			blankSeen = true
		case blankSeen:
			h.aspect = codec.ValidAspect(float32(1 / heightOverWidth))
			return h.withResolution(line, src.MaxSide)
		case key == "PIXASPECT=" && errNumber == nil:
			heightOverWidth *= number
		case key == "EXPOSURE=":
			h.expose(number)
		case key == "PRIMARIES=":
			h.primaries = parsePrimaries(value)
		case key == "FORMAT=" && value == "32-bit_rle_xyze":
			return h, codec.Errorf("the Radiance file holds XYZE, which can't be read, so convert it to RGBE")
		case key == "FORMAT=" && value != rgbeFormat:
			return h, codec.Errorf("the Radiance file has the format %.40q, and only RGBE can be read", value)
		}
	}
	return h, src.UnendedHeader("Radiance")
}

// expose multiplies in a factor, since each program that scales the picture appends a line of its own.
func (h *header) expose(factor float64) {
	switch product := factor * cmp.Or(h.exposure, 1); {
	case product == 1:
		h.exposure = 0
	case product > 0 && !math.IsInf(product, 0):
		h.exposure = product
	}
}

func parsePrimaries(text string) (p pixel.Primaries) {
	_, err := fmt.Sscan(text,
		&p.Red[0], &p.Red[1], &p.Green[0], &p.Green[1], &p.Blue[0], &p.Blue[1], &p.White[0], &p.White[1])
	if err != nil || !pixel.Usable(p) || pixel.PrimariesOf(pixel.Layout{Primaries: p}) == pixel.Rec709 {
		return pixel.Primaries{}
	}
	return p
}

// withResolution reads a line such as "-Y 480 +X 640": the axis that the
// scanlines advance on, then the one they run along. Y points up.
func (h header) withResolution(line string, sideLimit int) (header, error) {
	errLine := codec.Damaged("Radiance", "its resolution line is %.40q", line)
	words := strings.Fields(line)
	if len(words) != 4 {
		return h, errLine
	}
	x, y, xWords, yWords := &h.along, &h.lines, words[2:], words[:2]
	if strings.HasSuffix(words[0], "X") {
		x, y, xWords, yWords = y, x, yWords, xWords
	}
	width, errWidth := strconv.ParseInt(xWords[1], 10, 64)
	height, errHeight := strconv.ParseInt(yWords[1], 10, 64)
	isX, isY := xWords[0] == "+X" || xWords[0] == "-X", yWords[0] == "+Y" || yWords[0] == "-Y"
	if errWidth != nil || errHeight != nil || !isX || !isY {
		return h, errLine
	}
	if err := codec.CheckSize("image", width, height, sideLimit); err != nil {
		return h, err
	}
	h.size = image.Pt(int(width), int(height))
	*x, *y = axis{h.size.X, 1}, axis{h.size.Y, h.size.X}
	reverse := func(a *axis) {
		h.first += (a.count - 1) * a.step
		a.step = -a.step
	}
	if xWords[0] == "-X" {
		reverse(x)
	}
	if yWords[0] == "+Y" {
		reverse(y)
	}
	return h, nil
}

// Decode reads a file in any of the eight orientations.
func Decode(src *codec.Source) (*codec.Picture, error) {
	h, err := readHeader(src)
	if err != nil {
		return nil, err
	}
	target, err := codec.NewRGBTarget(src.Request, false)
	if err != nil || !target.WantsPixels() {
		return target.Picture, err
	}
	// The file's size says little about its runs, so a first pass proves that
	// the pixels are there before anything is allocated for them.
	if err := readScanlines(src, h, func(int, []rgbe) {}); err != nil {
		return nil, err
	}
	target.Allocate(h.size)
	target.PixelAspect, target.Primaries, target.Exposure = h.aspect, h.primaries, h.exposure
	err = readScanlines(src, h, func(at int, line []rgbe) {
		for _, texel := range line {
			target.Set(at, texel.floatBits())
			at += h.along.step
		}
	})
	return target.Picture, err
}

// readScanlines gives use each scanline and the frame's index of its first pixel.
func readScanlines(src *codec.Source, h header, use func(at int, line []rgbe)) error {
	in, line := src.From(h.length), make([]rgbe, h.along.count)
	for i := range h.lines.count {
		if err := readScanline(in, line); err != nil {
			return err
		}
		if codec.OutOfProportion(int64(i+1)*int64(len(line)), src.Length) {
			return codec.Errorf("the image is %dx%d, too large for a file of %d bytes", h.size.X, h.size.Y, src.Length)
		}
		use(h.first+i*h.lines.step, line)
	}
	return nil
}

func readScanline(in *bufio.Reader, line []rgbe) error {
	mark, err := in.Peek(4)
	if err != nil {
		return err
	}
	if len(line) < minRunScanline || len(line) > maxRunScanline || mark[0] != 2 || mark[1] != 2 || mark[2] > 0x7f {
		return readFlatScanline(in, line)
	}
	if int(mark[2])<<8|int(mark[3]) != len(line) {
		return codec.Damaged("Radiance", "a scanline's length is not the header's")
	}
	_, _ = in.Discard(len(mark)) // Peek has buffered them
	for c := range 4 {
		if err := readComponent(in, line, c); err != nil {
			return err
		}
	}
	return nil
}

var errRun = codec.Damaged("Radiance", "a run does not fit its scanline")

func readComponent(in *bufio.Reader, line []rgbe, c int) error {
	for len(line) > 0 {
		code, err := in.ReadByte()
		if err != nil {
			return err
		}
		count, stored, step := int(code), int(code), 1
		if code > runFlag {
			count, stored, step = int(code)-runFlag, 1, 0
		}
		if count == 0 || count > len(line) {
			return errRun
		}
		values, err := in.Peek(stored)
		if err != nil {
			return err
		}
		for i := range count {
			line[i][c] = values[i*step]
		}
		_, _ = in.Discard(stored) // Peek has buffered them
		line = line[count:]
	}
	return nil
}

// readFlatScanline reads a flat scanline, with the old kind of run: mantissas of
// 1,1,1 repeat the pixel before as often as the exponent says, and each such
// mark straight after another counts 256 times as much.
func readFlatScanline(in *bufio.Reader, line []rgbe) error {
	shift := 0
	for at := 0; at < len(line); {
		if _, err := io.ReadFull(in, line[at][:]); err != nil {
			return err
		}
		pixel := line[at]
		if pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1 {
			at, shift = at+1, 0
			continue
		}
		count := int(pixel[3]) << shift
		if at == 0 || shift > 16 || count > len(line)-at {
			return errRun
		}
		for range count {
			line[at] = line[at-1]
			at++
		}
		shift += 8
	}
	return nil
}
