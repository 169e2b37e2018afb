package hdrfile

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"

	"github.com/vkfx/vkfx/internal/files/hdrfile/fault"
	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Request says what to decode. One that asks for nothing reads only the header.
type Request struct {
	// MaxSide lowers the limit of 32768 pixels a side, unless it is 0.
	MaxSide int
	// Layer names the EXR layer whose R, G, B and A (or Y) are the colour. The
	// default is the channels without a prefix, else Blender's Combined pass,
	// else the only layer with colour.
	Layer string
	// Color asks for Picture.Color.
	Color bool
	// Depth asks for the file's depth channel, if it has one, in Picture.Data.
	Depth bool
	// Channel asks for one channel in Picture.Data instead, by its full name.
	Channel string
	// Motion asks for Picture.Motion. With Color, that is Blender's Vector pass, if there is one.
	// Without, it is the R and G or the X and Y of Layer, whose default is that pass.
	Motion bool
	// Keep asks, with Color, for Picture.Kept: an EXR's compression, and the attributes that are not private.
	Keep bool
	// KeepAttributes asks for all of its own attributes too.
	KeepAttributes bool
	// KeepChannels asks for its other channels too. If they cannot be read, Kept.Losses says so.
	KeepChannels bool
}

// Picture is a decoded file. For an EXR its rasters are the display window.
type Picture struct {
	Format Format
	// Color is RGBAHalf if all its channels are stored as half, else RGBAFloat.
	Color *Raster
	// Data is GrayFloat, or nil if there is no such channel or none was asked for.
	Data *Raster
	// Motion has x and y as the first two channels of RGBAFloat, or is nil. Only an EXR has it.
	Motion *Raster
	// MotionUp says that its y points up, as in Blender's pass.
	MotionUp bool
	// Channels names every channel in the file.
	Channels []string
	// Aspect is a pixel's width over its height. It is 1 if the file does not say.
	Aspect float32
	// Primaries are zero unless the file names others than Rec. 709's.
	Primaries pixel.Primaries
	// Exposure is what a Radiance file's radiances were multiplied by to give Color, or 0 if by nothing.
	Exposure float64
	// Timing is read with Color.
	Timing Timing
	// Kept is nil unless the request asks an EXR to keep something.
	Kept     *Kept
	Warnings []string
}

// Decode reads the image that r holds from its start, telling the format by
// content. For a cut-off file the error matches io.ErrUnexpectedEOF.
func Decode(r io.ReadSeeker, q Request) (*Picture, error) {
	size, err := r.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	src := &source{r: r, size: size}
	format, err := formatOfContent(src)
	if err != nil {
		return nil, err
	}
	var picture *Picture
	switch {
	case format == EXR:
		picture, err = decodeEXR(src, q)
	case q.Layer != "":
		err = fmt.Errorf("there is no layer %q; %v files have no layers", q.Layer, format)
	case format == Radiance:
		picture, err = decodeRadiance(src, q)
	default:
		picture, err = decodePFM(src, q)
	}
	if ranOut(err) {
		return nil, cutOff(format)
	}
	if err != nil {
		return nil, err
	}
	return picture, nil
}

func formatOfContent(src *source) (Format, error) {
	if src.size == 0 {
		return 0, errors.New("the file is empty")
	}
	head := make([]byte, min(src.size, int64(longestMagic)))
	if _, err := src.ReadAt(head, 0); err != nil {
		return 0, err
	}
	if format, ok := Sniff(head); ok {
		return format, nil
	}
	if format, ok := cutOffInMagic(string(head)); ok {
		return 0, cutOff(format)
	}
	return 0, ErrUnknownFormat
}

// rgbTarget fills a Picture from a format that has whole RGB pixels and no alpha.
type rgbTarget struct {
	*Picture
	wantColor bool
	dataFrom  int // the component that goes to Data, or -1
}

func newRGBTarget(f Format, gray bool, q Request) (*rgbTarget, error) {
	t := &rgbTarget{Picture: &Picture{Format: f, Aspect: 1, Channels: []string{"R", "G", "B"}}, wantColor: q.Color}
	t.dataFrom = slices.Index(t.Channels, q.Channel)
	if gray {
		t.Channels = []string{"Y"}
		if q.Channel == "Y" || q.Channel == "" && q.Depth {
			t.dataFrom = 0
		}
	}
	if q.Channel != "" && t.dataFrom < 0 {
		return nil, fault.NoSuchChannel(q.Channel, t.Channels)
	}
	return t, nil
}

func (t *rgbTarget) wantsPixels() bool {
	return t.wantColor || t.dataFrom >= 0
}

func (t *rgbTarget) allocate(size image.Point) {
	if t.wantColor {
		t.Color = raster.New(size, RGBAFloat)
	}
	if t.dataFrom >= 0 {
		t.Data = raster.New(size, GrayFloat)
	}
}

// set stores the bits of three floats at index i, counted along the rows.
func (t *rgbTarget) set(i int, rgb [3]uint32) {
	if t.Color != nil {
		pixel := t.Color.Pix[16*i:][:16]
		le.PutUint32(pixel, rgb[0])
		le.PutUint32(pixel[4:], rgb[1])
		le.PutUint32(pixel[8:], rgb[2])
		le.PutUint32(pixel[12:], math.Float32bits(1))
	}
	if t.Data != nil {
		le.PutUint32(t.Data.Pix[4*i:], rgb[t.dataFrom])
	}
}
