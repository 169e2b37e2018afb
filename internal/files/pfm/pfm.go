// Package pfm reads and writes Portable Float Maps.
package pfm

import (
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
)

var le = binary.LittleEndian

const colorMagic, grayMagic = "PF", "Pf"

const space = " \t\r\n"

// Sniff reports whether a file starts as a PFM does, or is cut off straight after the signature.
func Sniff(head []byte) bool {
	magic, _ := nextWord(string(head))
	return (magic == colorMagic || magic == grayMagic) && head[0] == 'P'
}

type header struct {
	size      image.Point
	gray      bool
	bigEndian bool
	length    int64 // bytes
}

func readHeader(src *codec.Source) (header, error) {
	start, err := src.Head(codec.MaxTextHeader)
	if err != nil {
		return header{}, err
	}
	var words [4]string // magic, width, height, scale
	head := string(start)
	rest := head
	for i := range words {
		words[i], rest = nextWord(rest)
		if rest == "" {
			return header{}, src.UnendedHeader("PFM")
		}
	}
	width, errWidth := strconv.ParseInt(words[1], 10, 64)
	height, errHeight := strconv.ParseInt(words[2], 10, 64)
	if errWidth != nil || errHeight != nil {
		return header{}, codec.Damaged("PFM", "its size is %.40q", words[1]+" "+words[2])
	}
	if err := codec.CheckSize("image", width, height, src.MaxSide); err != nil {
		return header{}, err
	}
	// Only the scale's sign counts: its size is a unit, which writers don't agree on.
	scale, err := strconv.ParseFloat(words[3], 64)
	if err != nil || scale == 0 || math.IsNaN(scale) {
		return header{}, codec.Damaged("PFM", "its scale is %.40q", words[3])
	}
	// One byte ends the header. A sample may begin with a line feed, so one after
	// a carriage return is skipped only if the first line ends that way too.
	length := len(head) - len(rest) + 1
	if rest[0] == '\r' && strings.HasPrefix(head[len(words[0]):], "\r\n") {
		length++
	}
	return header{image.Pt(int(width), int(height)), words[0] == grayMagic, scale > 0, int64(length)}, nil
}

// nextWord skips space and comments. rest starts at the space after the word,
// and is empty if the text ends before that.
func nextWord(text string) (word, rest string) {
	for text = strings.TrimLeft(text, space); strings.HasPrefix(text, "#"); text = strings.TrimLeft(text, space) {
		_, text, _ = strings.Cut(text, "\n")
	}
	end := strings.IndexAny(text, space)
	if end < 0 {
		return text, ""
	}
	return text[:end], text[end:]
}

// Decode reads a file of RGB or grey floats.
func Decode(src *codec.Source) (*codec.Picture, error) {
	h, err := readHeader(src)
	if err != nil {
		return nil, err
	}
	target, err := codec.NewRGBTarget(src.Request, h.gray)
	if err != nil || !target.WantsPixels() {
		return target.Picture, err
	}
	pixelBytes, componentStep := 12, 4
	if h.gray {
		pixelBytes, componentStep = 4, 0
	}
	if src.Length-h.length < codec.Area(h.size)*int64(pixelBytes) {
		return nil, io.ErrUnexpectedEOF
	}
	target.Allocate(h.size)
	in, row := src.From(h.length), make([]byte, h.size.X*pixelBytes)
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
			target.Set(y*h.size.X+x, rgb)
		}
	}
	return target.Picture, nil
}

// Encode writes little-endian floats, without alpha.
func Encode(w *codec.Writer, o *codec.Output) error {
	magic, components := colorMagic, 3
	if o.Channels == 1 {
		magic, components = grayMagic, 1
	}
	w.Put(fmt.Appendf(nil, "%s\n%d %d\n-1.0\n", magic, o.Size.X, o.Size.Y))
	var row []byte
	for y := o.Size.Y - 1; y >= 0 && w.Err == nil; y-- {
		row = row[:0]
		from := codec.Row(o.Frame, y)
		for x := range o.Size.X {
			rgb := codec.RGBAt(from, x, o.Format)
			for _, v := range rgb[:components] {
				row = le.AppendUint32(row, math.Float32bits(v))
			}
		}
		w.Put(row)
	}
	return w.Err
}
