package media

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A Still is one picture.
type Still struct {
	pixel.Frame
	Origin
	Passes pixel.Frames // a render's own depth and motion, by the names of their inputs
}

// Frames returns the picture and its passes as a graph's inputs.
func (s Still) Frames() pixel.Frames {
	frames := pixel.Frames{pixel.Color: s.Frame}
	maps.Copy(frames, s.Passes)
	return frames
}

// The inputs that a render's own passes become, as package passes names them.
const depthInput, motionInput = "depth", "motion"

// Passes has a flag for each render pass (AOV) that is read beside the colour.
type Passes struct{ Depth, Motion bool }

var allPasses = Passes{true, true}

// Stills reads and writes image files. It is safe for concurrent use if Warn is.
type Stills struct {
	MaxSide   int
	Layer     string // of an EXR
	Skip      Passes // those that are left unread
	KeepAlpha bool   // whether floats are written with the alpha that they came with, even if straight
	Warn      func(message string)

	KeepMetadata, KeepChannels bool
	Mixed                      bool // whether other pictures, such as overlays, are composited with those read

	Quality     int    // of a JPEG or a WebP; 0 leaves it to the input and the format
	Bits        int    // of a sample; 0 leaves them to the input
	Compression string // by the format's own name for it, in lower case

	Override   ColorOverride // the caller applies it to what is read
	To         Signal        // the output's colour space
	ToneMapped bool          // whether the chain leaves an SDR picture

	toProfile bool   // whether what is read will be written as integers with its profile
	toEXR     bool   // whether what is read will be written as an EXR, which can hold other channels
	channel   string // what follows the # in an auxiliary input's path
	input     string // the name of the auxiliary input that is read, if it is one
	content   pixel.Content
}

// Auxiliary returns the reader for an auxiliary input, and that input's path without any
// #CHANNEL. For colour and vectors, what follows the # is a layer.
func (s Stills) Auxiliary(name string, content pixel.Content, path string) (_ Stills, file string) {
	s.Layer, s.Skip, s.input, s.content, file = "", allPasses, name, content, path
	s.KeepMetadata, s.KeepChannels, s.toProfile = false, false, false
	if at := strings.LastIndex(path, "#"); at > 0 && IsStillName(path[:at]) && !Exists(path) {
		file, s.channel = path[:at], path[at+1:]
	}
	return s, file
}

// Read reads a file. Data, such as depth, is not colour-managed.
func (s Stills) Read(path string) (Still, error) {
	file, err := os.Open(path)
	if err != nil {
		return Still{}, Named(path, err)
	}
	defer file.Close()
	return s.Decode(path, file)
}

// readsAllChannels reports whether the content is a whole layer, and not a choice of its channels.
func (s Stills) readsAllChannels() bool {
	return s.content == pixel.ColorContent || s.content == pixel.SignedContent
}

// Decode is Read for what is already open.
func (s Stills) Decode(name string, r io.ReadSeeker) (Still, error) {
	p, format, err := imagefile.Decode(r, s.request())
	if err != nil {
		return Still{}, Named(name, err)
	}
	s.warn(name, p.Warnings)
	switch {
	case !s.readsAllChannels() && !format.FloatOnly():
		still := stillOf(p, format)
		err := s.selectData(name, &still.Frame)
		return still, err
	case codec.Pix(p.Frame) != nil:
		return stillOf(p, format), nil
	case codec.Pix(p.Motion) != nil:
		return Still{Frame: p.Motion}, nil
	case codec.Pix(p.Data) != nil:
		return Still{Frame: p.Data}, nil
	}
	return Still{}, fmt.Errorf("%s has no depth channel: name one of %s, as in FILE#%s",
		name, strings.Join(p.ChannelNames, ", "), p.ChannelNames[0])
}

// request says what to decode. In a format with named channels, depth never comes from colour.
func (s Stills) request() codec.Request {
	overridden := s.Override.Transfer != pixel.ByFormat || s.Override.Primaries != pixel.Primaries{}
	q := codec.Request{
		MaxSide: s.MaxSide, Layer: s.Layer, Data: s.content != pixel.ColorContent, Overridden: overridden && s.input == "",
		KeepMetadata: s.KeepMetadata, KeepLookUpTable: s.toProfile && !s.Mixed,
		Passthrough: s.toEXR, KeepChannels: s.KeepChannels,
	}
	switch {
	case s.content == pixel.SignedContent:
		q.Color, q.Vectors, q.Layer = true, s.input, s.channel
	case s.content == pixel.ColorContent:
		q.Color, q.Depth, q.Motion, q.Layer = true, !s.Skip.Depth, !s.Skip.Motion, cmp.Or(s.channel, s.Layer)
	case s.content == pixel.MotionContent:
		q.Motion, q.Layer = true, s.channel
	case s.channel != "":
		q.Channel = s.channel
	default:
		q.Color, q.Depth = s.content == pixel.MaskContent, s.content != pixel.MaskContent
	}
	return q
}

// selectData makes a frame of RGBA into data, which is read from red.
func (s Stills) selectData(name string, f *pixel.Frame) error {
	pix, size := codec.Pix(*f), pixel.SampleBytes(f.Layout)
	if s.channel != "" {
		channel := slices.Index([]string{"R", "G", "B", "A"}, strings.ToUpper(s.channel))
		if channel < 0 {
			return fmt.Errorf("%s has the channels R, G, B and A, but no %q", name, s.channel)
		}
		for texel := range slices.Chunk(pix, 4*size) {
			copy(texel[:size], texel[channel*size:])
		}
	}
	switch {
	case s.content == pixel.MotionContent && !IsFloat(f.Layout):
		s.warn(name, []string{
			"whole numbers are read as 0 to 1, so this motion is a pixel at the most: use EXR, PFM or a TIFF of floats",
		})
	case s.content != pixel.MotionContent && IsFloat(f.Layout):
		// Floats become what an EXR's channel would be.
		red := codec.NewFrame(f.Size, pixel.Gray32F, pixel.Opaque)
		for i := range f.Size.X * f.Size.Y {
			binary.LittleEndian.PutUint32(codec.Pix(red)[4*i:], math.Float32bits(codec.RGBAt(pix, i, f.Format)[0]))
		}
		*f = red
	}
	return nil
}

func stillOf(p *codec.Picture, format imagefile.Format) Still {
	still := Still{Frame: p.Frame, Passes: pixel.Frames{}}
	still.Origin = Origin{Metadata: p.Metadata, Rate: frameRateNear(p.FrameRate), format: format}
	for name, pass := range map[string]pixel.Frame{depthInput: p.Data, motionInput: p.Motion} {
		if codec.Pix(pass) != nil {
			still.Passes[name] = pass
		}
	}
	if format != imagefile.PNG {
		still.ColorTags = metadata.Color{}
	}
	if format.FloatOnly() {
		still.Resolution = originOf(RatioNear(float64(p.PixelAspect))).Resolution
	}
	still.Mastering.Describe(&still.Layout)
	still.PixelAspect = still.aspect().pixels()
	still.stored = still.Layout
	return still
}

// frameRateNear takes a rate such as 23.976 for the NTSC rate that it is short for. For 0, it is unknown.
func frameRateNear(rate float64) Ratio {
	nominal := math.Round(rate)
	ntsc := Ratio{int64(nominal) * 1000, 1001}
	if nominal >= 24 && nominal <= 240 && math.Abs(rate-ntsc.Value()) < 0.005 {
		return ntsc
	}
	return RatioNear(rate)
}

func (s Stills) warn(name string, warnings []string) {
	for _, warning := range warnings {
		s.Warn(fmt.Sprintf("warning: %s: %s", name, warning))
	}
}
