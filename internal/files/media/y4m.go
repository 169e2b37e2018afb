package media

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/pixel"
)

const (
	y4mMagic  = "YUV4MPEG2"
	y4mFrame  = "FRAME"
	y4mRange  = "XCOLORRANGE="
	maxHeader = 4096 // bytes in the header of a stream or of a frame
)

// y4mColors are the values of the C field.
var y4mColors = func() map[string]pixel.Layout {
	all := map[string]pixel.Layout{
		"420jpeg":  {Format: pixel.YUV420, YUV: pixel.YUV{Siting: pixel.Center}},
		"420mpeg2": {Format: pixel.YUV420},
		"420paldv": {Format: pixel.YUV420, YUV: pixel.YUV{Siting: pixel.TopLeft}},
		"422":      {Format: pixel.YUV422},
		"444":      {Format: pixel.YUV444},
		"mono":     {Format: pixel.Gray},
	}
	deep := map[string]pixel.Format{"420p": pixel.YUV420, "422p": pixel.YUV422, "444p": pixel.YUV444, "mono": pixel.Gray}
	for name, format := range deep {
		for bits := 9; bits <= 16; bits++ {
			all[name+strconv.Itoa(bits)] = pixel.Layout{Format: format, YUV: pixel.YUV{Bits: bits}}
		}
	}
	return all
}()

var y4mFields = []string{pixel.Progressive: "Ip", pixel.TopFirst: "It", pixel.BottomFirst: "Ib"}

// IsY4M reports whether a Y4M stream starts here. It consumes nothing.
func (in *Input) IsY4M() bool {
	start, _ := in.Peek(len(y4mMagic))
	return string(start) == y4mMagic
}

// NewY4MSource reads a stream's header.
func NewY4MSource(in *Input) (Source, error) {
	if !in.IsY4M() {
		return nil, fmt.Errorf("%s: not a Y4M stream, which starts with %s", in.Name, y4mMagic)
	}
	line, err := in.ReadSlice('\n')
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		return nil, fmt.Errorf("%s: the Y4M header is past the limit of %d bytes", in.Name, maxHeader)
	case errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s: the Y4M header is cut off", in.Name)
	case err != nil:
		return nil, Named(in.Name, err)
	}
	info, err := parseY4M(strings.Fields(string(line))[1:])
	if err != nil {
		return nil, Named(in.Name, err)
	}
	info.Frames = int(in.Length / int64(info.Bytes()+len(y4mFrame)+1))
	return &RawSource{Input: in, info: info}, nil
}

func parseY4M(fields []string) (Info, error) {
	info := Info{Y4M: fields}
	color, full, order, width, height := "420jpeg", false, pixel.Progressive, 0, 0
	for _, field := range fields {
		switch value := field[1:]; field[0] {
		case 'W':
			width, _ = strconv.Atoi(value)
		case 'H':
			height, _ = strconv.Atoi(value)
		case 'F':
			info.Rate = ParseRatio(value)
		case 'A':
			info.Aspect = ParseRatio(value)
		case 'I':
			order = pixel.Fields(max(slices.Index(y4mFields, field), 0))
		case 'C':
			if color = value; color == "420" {
				color = "420jpeg"
			}
		case 'X':
			full = full || field == y4mRange+"FULL"
		}
	}
	l, ok := y4mColors[color]
	if !ok {
		return info, fmt.Errorf("the Y4M colour format %.20q is not read: use 4:2:0, 4:2:2, 4:4:4 or mono", color)
	}
	if min(width, height) < 1 || max(width, height) > pixel.MaxSide {
		return info, fmt.Errorf("the Y4M header must give a W and an H from 1 to %d", pixel.MaxSide)
	}
	l.Size.X, l.Size.Y, l.YUV.FullRange, l.YUV.Fields = width, height, full, order
	info.Layout = l
	return info, nil
}

func (s *RawSource) readY4M(f *pixel.Frame) (Stamp, error) {
	line, err := s.ReadSlice('\n')
	fields, marked := bytes.CutPrefix(line, []byte(y4mFrame))
	switch {
	case errors.Is(err, io.EOF):
		return Stamp{}, fmt.Errorf("%s: frame %d is cut off in its header", s.Name, s.read+1)
	case err != nil && !errors.Is(err, bufio.ErrBufferFull):
		return Stamp{}, Named(s.Name, err)
	case err != nil || !marked:
		return Stamp{}, fmt.Errorf("%s: frame %d does not start with %s: the stream is damaged, or its header is wrong",
			s.Name, s.read+1, y4mFrame)
	}
	extra := string(fields[:len(fields)-1])
	stamp, err := s.samples(f, "")
	stamp.Y4M = extra
	return stamp, err
}

// Y4MLacksFrames reports whether a file is Y4M with fewer whole frames than it should have.
func Y4MLacksFrames(ctx context.Context, path string, frames int) bool {
	in, err := OpenInput(ctx, path, nil)
	if err != nil {
		return false
	}
	defer in.Close()
	if !in.IsY4M() {
		return false
	}
	source, err := NewY4MSource(in)
	if err != nil {
		return true
	}
	whole, _, err := source.(*RawSource).walk(frames)
	return err == nil && whole < frames
}

type y4mSink struct {
	rawSink
	info Info
}

// NewY4MSink writes frames like those of a source to a path, or to stdout for [Stdio]. If bits
// is 0, the source decides them.
func NewY4MSink(path string, stdout io.Writer, source Info, bits int) (Sink, error) {
	l := YUVLayout(source.Layout)
	if l.YUV.Bits = cmp.Or(bits, l.YUV.Bits); l.YUV.Bits == 8 {
		l.YUV.Bits = 0
	}
	if y4mColor(l) == "" {
		l.YUV.Siting = pixel.Left
	}
	if y4mColor(l) == "" {
		return nil, fmt.Errorf("%w: Y4M cannot have %d; it has 8 to 16", ErrBits, bits)
	}
	return &y4mSink{rawSink{path: path, stdout: stdout, layout: l}, source}, nil
}

func y4mColor(l pixel.Layout) string {
	for name, c := range y4mColors {
		if c.Format == l.Format && c.YUV.Bits == l.YUV.Bits && c.YUV.Siting == l.YUV.Siting {
			return name
		}
	}
	return ""
}

// header keeps a Y4M source's fields, but for those that have changed.
func (s *y4mSink) header(l pixel.Layout) string {
	rangeField := y4mRange + "LIMITED"
	if l.YUV.FullRange {
		rangeField = y4mRange + "FULL"
	}
	fields := slices.Clone(s.info.Y4M)
	rate, aspect := s.info.Rate, s.info.AspectOf(l)
	if fields == nil {
		rateField := fmt.Sprintf("F%d:%d", rate.Num, rate.Den)
		fields = []string{"W", "H", rateField, y4mFields[l.YUV.Fields], "A0:0", "C" + y4mColor(l), rangeField}
	} else if pixel.Bits(l) != pixel.Bits(s.info.Layout) {
		namesFormat := func(field string) bool { return field[0] == 'C' || strings.HasPrefix(field, "XYSCSS=") }
		fields = slices.DeleteFunc(fields, namesFormat)
		fields = append(fields, "C"+y4mColor(l))
	}
	for i, field := range fields {
		switch {
		case field[0] == 'W':
			fields[i] = "W" + strconv.Itoa(l.Size.X)
		case field[0] == 'H':
			fields[i] = "H" + strconv.Itoa(l.Size.Y)
		case field == y4mFields[pixel.TopFirst], field == y4mFields[pixel.BottomFirst]:
			fields[i] = y4mFields[l.YUV.Fields]
		case field[0] == 'F' && ParseRatio(field[1:]).Known() && ParseRatio(field[1:]) != rate:
			fields[i] = fmt.Sprintf("F%d:%d", rate.Num, rate.Den)
		case field[0] == 'A' && ParseRatio(field[1:]) != aspect:
			fields[i] = fmt.Sprintf("A%d:%d", aspect.Num, aspect.Den)
		case strings.HasPrefix(field, y4mRange):
			fields[i] = rangeField
		}
	}
	if l.YUV.FullRange && !slices.Contains(fields, rangeField) {
		fields = append(fields, rangeField)
	}
	return y4mMagic + " " + strings.Join(fields, " ") + "\n"
}

func (s *y4mSink) Write(ctx context.Context, f pixel.Frame, stamp Stamp) error {
	header := y4mFrame + "\n"
	if stamp.Y4M != "" {
		header = y4mFrame + stamp.Y4M + "\n"
	}
	if s.buffer == nil {
		header = s.header(f.Layout) + header
	}
	return s.writeFrame(ctx, header, f)
}
