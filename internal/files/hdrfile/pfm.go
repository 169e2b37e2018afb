package hdrfile

import (
	"fmt"
	"image"
	"io"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
)

type pfmHeader struct {
	size      image.Point
	gray      bool
	bigEndian bool
	length    int64 // bytes
}

func readPFMHeader(src *source, sideLimit int) (pfmHeader, error) {
	head, err := src.textHead()
	if err != nil {
		return pfmHeader{}, err
	}
	var words [4]string // magic, width, height, scale
	rest := head
	for i := range words {
		if words[i], rest = pfmWord(rest); rest == "" {
			return pfmHeader{}, src.unendedHeader(PFM)
		}
	}
	width, errWidth := strconv.ParseInt(words[1], 10, 64)
	height, errHeight := strconv.ParseInt(words[2], 10, 64)
	if errWidth != nil || errHeight != nil {
		return pfmHeader{}, damaged(PFM, "its size is "+excerpt(words[1]+" "+words[2]))
	}
	if err := raster.CheckSize("image", width, height, sideLimit); err != nil {
		return pfmHeader{}, err
	}
	// Only the scale's sign counts: its size is a unit, which writers don't agree on.
	scale, err := strconv.ParseFloat(words[3], 64)
	if err != nil || scale == 0 || math.IsNaN(scale) {
		return pfmHeader{}, damaged(PFM, "its scale is "+excerpt(words[3]))
	}
	// One byte ends the header. A sample may begin with a line feed, so one after
	// a carriage return is skipped only if the first line ends that way too.
	length := len(head) - len(rest) + 1
	if rest[0] == '\r' && strings.HasPrefix(head[len(words[0]):], "\r\n") {
		length++
	}
	return pfmHeader{image.Pt(int(width), int(height)), words[0] == pfmGrayMagic, scale > 0, int64(length)}, nil
}

// pfmWord skips space and comments. rest starts at the space after the word,
// and is empty if the text ends before that.
func pfmWord(text string) (word, rest string) {
	const space = " \t\r\n"
	for text = strings.TrimLeft(text, space); strings.HasPrefix(text, "#"); text = strings.TrimLeft(text, space) {
		_, text, _ = strings.Cut(text, "\n")
	}
	end := strings.IndexAny(text, space)
	if end < 0 {
		return text, ""
	}
	return text[:end], text[end:]
}

func decodePFM(src *source, q Request) (*Picture, error) {
	h, err := readPFMHeader(src, q.MaxSide)
	if err != nil {
		return nil, err
	}
	target, err := newRGBTarget(PFM, h.gray, q)
	if err != nil {
		return nil, err
	}
	if !target.wantsPixels() {
		return target.Picture, nil
	}
	pixelBytes, componentStep := 12, 4
	if h.gray {
		pixelBytes, componentStep = 4, 0
	}
	if src.size-h.length < raster.Area(h.size)*int64(pixelBytes) {
		return nil, io.ErrUnexpectedEOF
	}
	target.allocate(h.size)
	in, row := src.from(h.length), make([]byte, h.size.X*pixelBytes)
	for y := h.size.Y - 1; y >= 0; y-- {
		if _, err := io.ReadFull(in, row); err != nil {
			return nil, err
		}
		for x := range h.size.X {
			var rgb [3]uint32
			for c := range rgb {
				rgb[c] = le.Uint32(row[x*pixelBytes+c*componentStep:])
				if h.bigEndian {
					rgb[c] = bits.ReverseBytes32(rgb[c])
				}
			}
			target.set(y*h.size.X+x, rgb)
		}
	}
	return target.Picture, nil
}

func encodePFM(w io.Writer, img *Raster) error {
	magic, components := pfmColorMagic, 3
	if img.Samples == GrayFloat {
		magic, components = pfmGrayMagic, 1
	}
	if _, err := fmt.Fprintf(w, "%s\n%d %d\n-1.0\n", magic, img.Size.X, img.Size.Y); err != nil {
		return err
	}
	var row []byte
	for y := img.Size.Y - 1; y >= 0; y-- {
		row = row[:0]
		for x := range img.Size.X {
			rgb := img.RGB(y*img.Size.X + x)
			for _, v := range rgb[:components] {
				row = le.AppendUint32(row, math.Float32bits(v))
			}
		}
		if _, err := w.Write(row); err != nil {
			return err
		}
	}
	return nil
}
