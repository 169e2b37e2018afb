// Package codec is what the codecs of still images share: the request, the decoded picture, the output,
// the limits on a file, and loops over a frame's rows. Every frame here is interleaved and has no padding.
// Errors and warnings are single lines that leave the file's name to the caller.
package codec

import (
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A Request says what to decode.
type Request struct {
	MaxSide int // lowers pixel.MaxSide, unless it is 0

	Data         bool // for depth, masks and other non-colour data: colour management is skipped
	KeepMetadata bool // asks for EXIF and XMP, and with Passthrough for all of an EXR's attributes

	// KeepLookUpTable leaves the samples under a LUT profile unconverted, for an output that will embed it.
	// The frame's layout then only approximates them.
	KeepLookUpTable bool
	// Overridden leaves RGB samples unconverted under any profile, since the user states their colour space.
	Overridden bool

	// The rest choose among the channels of an EXR, Radiance or PFM file. If they ask for nothing, only
	// the header is read. Other formats always give their colour.

	// Layer names the EXR layer whose R, G, B and A (or Y) are the colour. The default is the channels
	// without a prefix, else Blender's Combined pass, else the only layer with colour.
	Layer   string
	Color   bool   // asks for Picture.Frame
	Depth   bool   // asks for the depth channel, if there is one, in Picture.Data
	Channel string // asks for a channel in Picture.Data instead, by its full name
	// Vectors, with Color, names a pass such as "normal". A layer of that name is then the default, and a
	// layer's X, Y, Z and W count as its colour.
	Vectors string
	// Motion asks an EXR for Picture.Motion. With Color, that is Blender's Vector pass, if there is one.
	// Without, it is the R and G or the X and Y of Layer, whose default is that pass. Other formats give colour.
	Motion bool
	// Passthrough asks, with Color, for an EXR's compression and for its attributes that are not private.
	Passthrough bool
	// KeepChannels adds its other channels. If they cannot be read, Passthrough.Losses says so.
	KeepChannels bool
}

// A Picture is a decoded file. A frame that was not asked for, or that the file lacks, is zero.
type Picture struct {
	// Frame is the colour, in an RGBA format. Integers have straight alpha. An EXR gives its display window.
	pixel.Frame
	Data         pixel.Frame // Gray32F
	Motion       pixel.Frame // RGBA32F, with x and y in the first two channels
	ChannelNames []string    // of an EXR, Radiance or PFM file
	FrameRate    float64     // frames a second, or 0 if the file does not say
	Metadata
	Warnings

	// A codec leaves these for imagefile.Decode to apply or report.
	Orientation int         // EXIF's number; any outside 2 to 8 means upright
	CMYK        pixel.Frame // the file's inks, in place of RGBA; Frame then has their naive conversion
	ProfileErr  error       // why Blocks.Profile can't be read
	Attachments []metadata.Attachment
}

// Metadata is what a file says beside its pixels, and what an output can say again.
type Metadata struct {
	// Gray says that the file has one grey channel and no alpha. An output does too, if its pixels allow.
	Gray bool
	// Widened says that the frame has 16 bits only so that converting its colours loses nothing: the file has 8.
	Widened    bool
	Coding     Coding
	Resolution metadata.Resolution
	Blocks     metadata.Blocks

	// ColorTags and Profile state the frame's colour space. With neither, it is sRGB.
	ColorTags metadata.Color
	Profile   *iccprofile.Profile
	Mastering metadata.Mastering

	Exposure    float64     // what a Radiance file's radiances were multiplied by, or 0 if by nothing
	Timecode    string      // an EXR's HH:MM:SS:FF, with a semicolon before FF if it is drop-frame
	Passthrough Passthrough // nil unless it was asked of an EXR
}

// Coding is how a file stores its pixels. An output follows it, where its format has the same choice.
type Coding struct {
	Chroma       image.Point // how many pixels share a JPEG's chroma sample: 2,1 for 4:2:2, and zero if unknown
	LosslessWebP bool
	CMYK         bool

	TIFFCompression string   // the name of the nearest that is written
	TIFFExtras      []string // what a TIFF holds that is not read, by the names that a warning gives them
}

// A Passthrough is the attributes and other channels (AOVs) that a decoded EXR hands on to an encoded one.
// It never changes, so it is safe for concurrent use.
type Passthrough interface {
	HasChannels() bool    // whether the other channels were read
	HasColorLayers() bool // whether any of them are colour
	// Moved returns what goes with the colour once that has been through some moves.
	Moved(moves []pixel.Move) Passthrough
	// Losses warns of each thing that the output will lack. converted says that the colour has new primaries.
	Losses(converted bool) []string
}

// An Output is a picture to encode. Its alpha is written as it is, straight or premultiplied.
type Output struct {
	pixel.Frame
	Metadata

	Quality     int    // of JPEG and WebP, from 1 to 100, at which WebP is lossless; 0 is the default
	Compression string // one of the format's; a format that has no choice ignores it
	Narrow      bool   // rounds integers of 16 bits to 8, even if the format has 16

	Channels int // set by imagefile.Encode: 1 stores red as grey, 3 stores RGB, and 4 RGBA
	Warnings
}

// Warnings say what was ignored or lost.
type Warnings []string

// Warnings that several formats give.
const (
	Animated     = "the file is an animation; only its first frame is used"
	BlockTooLong = "a block of metadata is over the limit of 16 MiB, and is not kept"
)

// Warn adds a warning.
func (w *Warnings) Warn(warning string) { *w = append(*w, warning) }

// WarnIf adds a warning if a condition holds.
func (w *Warnings) WarnIf(condition bool, warning string) {
	if condition {
		w.Warn(warning)
	}
}

// UseColorTags lets tags override any profile, unless they are absent or unknown, or the file is data.
func (p *Picture) UseColorTags(tags metadata.Color, q Request) (used bool) {
	if tags == (metadata.Color{}) || q.Data {
		return false
	}
	if _, err := tags.Layout(); err != nil {
		p.Warn(err.Error())
		return false
	}
	p.ColorTags = tags
	return true
}

// UseEXIF takes the orientation from EXIF, and the resolution unless the format has its own.
func (p *Picture) UseEXIF() {
	tags := metadata.FirstDirectory(p.Blocks.EXIF)
	p.Orientation = tags.Int(ifd.Orientation, 0)
	if !p.Resolution.Known() {
		p.Resolution = metadata.ResolutionIn(tags)
	}
}

// IsTransposed reports whether the orientation swaps width and height.
func (p *Picture) IsTransposed() bool { return p.Orientation >= 5 && p.Orientation <= 8 }

// A WordedError is already worded for the user, so imagefile.Decode adds nothing to it.
type WordedError string

func (e WordedError) Error() string { return string(e) }

// Errorf returns a WordedError.
func Errorf(format string, args ...any) error { return WordedError(fmt.Sprintf(format, args...)) }

// Damaged says why a file of the named format is not valid.
func Damaged(format, why string, args ...any) error {
	return Errorf("the %s file is damaged: %s", format, fmt.Sprintf(why, args...))
}

// NoSuchChannel lists the channels that there are instead.
func NoSuchChannel(name string, channels []string) error {
	return Errorf("there is no channel %q; the file's channels are %s", name, List(channels))
}

// List joins names from a file into one line. They may be many, and hold any byte.
func List(names []string) string {
	const most = 100
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		if quoted := strconv.Quote(name); quoted != `"`+name+`"` {
			name = quoted
		}
		shown = append(shown, name)
	}
	text := strings.Join(shown, ", ")
	if len(names) > most {
		text += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return text
}
