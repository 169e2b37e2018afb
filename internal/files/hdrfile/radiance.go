package hdrfile

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
)

// rgbe is three mantissas and the exponent they share.
type rgbe [4]byte

const (
	rgbeFormat = "32-bit_rle_rgbe"
	// The product of these lines is a pixel's height over its width.
	aspectKey = "PIXASPECT="
	// A mantissa m under the exponent e stands for m * 2^(e-rgbeBias).
	rgbeBias = 136

	// Only scanlines of these lengths can be coded as runs of each component.
	minRunScanline = 8
	maxRunScanline = 0x7fff
	// A count byte above runFlag is a run, and any other is a number of literals.
	runFlag = 128
)

// rgbeUnit is the worth of a mantissa of 1. Exponent 0 is black.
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

// radianceAxis is one direction of the file's order of pixels.
type radianceAxis struct {
	count int
	step  int // in pixels of the raster, counted along its rows
}

type radianceHeader struct {
	size         image.Point
	first        int // the raster's index of the file's first pixel
	lines, along radianceAxis
	aspect       float32 // a pixel's width over its height
	length       int64   // bytes
	color        radianceColor
}

func readRadianceHeader(src *source, sideLimit int) (radianceHeader, error) {
	head, err := src.textHead()
	if err != nil {
		return radianceHeader{}, err
	}
	length, blankSeen, tallness := 0, false, 1.0
	var color radianceColor
	for line := range strings.Lines(head) {
		if !strings.HasSuffix(line, "\n") {
			break
		}
		length += len(line)
		line = strings.TrimSpace(line)
		format, isFormat := strings.CutPrefix(line, "FORMAT=")
		format = strings.TrimSpace(format)
		switch {
		case line == "":
			blankSeen = true
		case blankSeen:
			h, err := parseResolution(line, sideLimit)
			h.length, h.aspect = int64(length), raster.ValidAspect(float32(1/tallness))
			h.color = color
			return h, err
		case strings.HasPrefix(line, aspectKey):
			if factor, err := strconv.ParseFloat(strings.TrimSpace(line[len(aspectKey):]), 64); err == nil {
				tallness *= factor
			}
		case isFormat && format == "32-bit_rle_xyze":
			return radianceHeader{}, errors.New("the Radiance file holds XYZE, which can't be read, so convert it to RGBE")
		case isFormat && format != rgbeFormat:
			return radianceHeader{}, fmt.Errorf("the Radiance file has the format %s, and only RGBE can be read", excerpt(format))
		default:
			color.read(line)
		}
	}
	return radianceHeader{}, src.unendedHeader(Radiance)
}

// parseResolution reads a line such as "-Y 480 +X 640": the axis that the
// scanlines advance on, then the one they run along. Y points up.
func parseResolution(line string, sideLimit int) (h radianceHeader, _ error) {
	errLine := damaged(Radiance, "its resolution line is "+excerpt(line))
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
	if errWidth != nil || errHeight != nil || xWords[0] != "+X" && xWords[0] != "-X" || yWords[0] != "+Y" && yWords[0] != "-Y" {
		return h, errLine
	}
	if err := raster.CheckSize("image", width, height, sideLimit); err != nil {
		return h, err
	}
	h.size = image.Pt(int(width), int(height))
	*x, *y = radianceAxis{h.size.X, 1}, radianceAxis{h.size.Y, h.size.X}
	reverse := func(axis *radianceAxis) {
		h.first += (axis.count - 1) * axis.step
		axis.step = -axis.step
	}
	if xWords[0] == "-X" {
		reverse(x)
	}
	if yWords[0] == "+Y" {
		reverse(y)
	}
	return h, nil
}

func decodeRadiance(src *source, q Request) (*Picture, error) {
	h, err := readRadianceHeader(src, q.MaxSide)
	if err != nil {
		return nil, err
	}
	target, err := newRGBTarget(Radiance, false, q)
	if err != nil {
		return nil, err
	}
	target.Aspect, target.Primaries, target.Exposure = h.aspect, h.color.primaries, h.color.exposure
	if !target.wantsPixels() {
		return target.Picture, nil
	}
	// The file's size says little about its runs, so a first pass proves that
	// the pixels are there before anything is allocated for them.
	if err := readScanlines(src, h, func(int, []rgbe) {}); err != nil {
		return nil, err
	}
	target.allocate(h.size)
	err = readScanlines(src, h, func(at int, line []rgbe) {
		for _, pixel := range line {
			target.set(at, pixel.floatBits())
			at += h.along.step
		}
	})
	return target.Picture, err
}

// readScanlines gives use each scanline and the raster's index of its first pixel.
func readScanlines(src *source, h radianceHeader, use func(at int, line []rgbe)) error {
	in, line := src.from(h.length), make([]rgbe, h.along.count)
	for i := range h.lines.count {
		if err := readScanline(in, line); err != nil {
			return err
		}
		if raster.OutOfProportion(int64(i+1)*int64(len(line)), src.size) {
			return fmt.Errorf("the image is %dx%d, too large for a file of %d bytes", h.size.X, h.size.Y, src.size)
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
		return readWholePixels(in, line)
	}
	if int(mark[2])<<8|int(mark[3]) != len(line) {
		return damaged(Radiance, "a scanline's length is not the header's")
	}
	if _, err := in.Discard(len(mark)); err != nil {
		return err
	}
	for c := range 4 {
		if err := readComponent(in, line, c); err != nil {
			return err
		}
	}
	return nil
}

var errRadianceRun = damaged(Radiance, "a run does not fit its scanline")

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
			return errRadianceRun
		}
		values, err := in.Peek(stored)
		if err != nil {
			return err
		}
		for i := range count {
			line[i][c] = values[i*step]
		}
		if _, err := in.Discard(stored); err != nil {
			return err
		}
		line = line[count:]
	}
	return nil
}

// readWholePixels reads a flat scanline, with the old kind of run: mantissas of
// 1,1,1 repeat the pixel before as often as the exponent says, and each such
// mark straight after another counts 256 times as much.
func readWholePixels(in *bufio.Reader, line []rgbe) error {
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
			return errRadianceRun
		}
		for range count {
			line[at] = line[at-1]
			at++
		}
		shift += 8
	}
	return nil
}
