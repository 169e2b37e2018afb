package media

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/hdrfile"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/outfile"
)

// A Still is one picture.
type Still struct {
	compute.Frame
	Gray  bool          // whether it came from a grey file, and so is saved as one while it stays grey
	Depth compute.Frame // a render's own, or the zero frame
}

// Stills reads and writes image files. It is safe for concurrent use if Warn is.
type Stills struct {
	MaxSide   int
	Layer     string // of an EXR
	SkipDepth bool   // whether a render's own depth is left unread
	KeepAlpha bool   // whether floats are written with the alpha that they came with, even if straight
	Quality   int    // of a JPEG; 0 is the default
	Warn      func(message string)

	channel string
	mask    bool
}

// Further returns what reads a further input, and that input's path without any
// #CHANNEL. For colour, what follows the # is a layer.
func (s Stills) Further(name, path string) (_ Stills, file string) {
	s.Layer, s.SkipDepth, s.mask, file = "", true, name == "mask", path
	if at := strings.LastIndex(path, "#"); at > 0 && IsStillName(path[:at]) && !Exists(path) {
		file, s.channel = path[:at], path[at+1:]
	}
	return s, file
}

// Read reads a file. Data, such as depth, is not colour-managed.
func (s Stills) Read(path string, data bool) (Still, error) {
	file, err := os.Open(path)
	if err != nil {
		return Still{}, Named(path, err)
	}
	defer file.Close()
	return s.Decode(path, file, data)
}

// ErrNoStill says that a file's content is in no format of a still.
var ErrNoStill = errors.New("not a PNG, JPEG, TIFF, BMP, WebP, GIF, EXR, Radiance or PFM image")

// Decode is Read for what is already open.
func (s Stills) Decode(name string, r io.ReadSeeker, data bool) (Still, error) {
	head := make([]byte, 16)
	n, _ := io.ReadFull(r, head) // the decoder meets any failure again
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return Still{}, Named(name, err)
	}
	if _, ok := hdrfile.Sniff(head[:n]); ok {
		return s.decodeHDR(name, r, data)
	}
	decode := imagefile.Decode
	if data {
		decode = imagefile.DecodeData
	}
	picture, err := decode(r, imagefile.Limits{MaxSide: s.MaxSide})
	switch {
	case errors.Is(err, imagefile.ErrUnknownFormat):
		return Still{}, Named(name, ErrNoStill)
	case err != nil:
		return Still{}, Named(name, err)
	case s.Layer != "" || s.channel != "" && !data:
		return Still{}, fmt.Errorf("%s: only an EXR has layers", name)
	}
	s.warn(name, picture.Warnings)
	still := Still{Frame: compute.FrameOf(picture.Image), Gray: picture.Gray}
	if s.channel == "" {
		return still, nil
	}
	channel := slices.Index([]string{"R", "G", "B", "A"}, strings.ToUpper(s.channel))
	if channel < 0 {
		return Still{}, fmt.Errorf("%s has the channels R, G, B and A, but no %q", name, s.channel)
	}
	// Data is read from red.
	pix := still.Planes[0].Pix
	for at, sample := 0, len(pix)/(4*still.Size.X*still.Size.Y); at < len(pix); at += 4 * sample {
		copy(pix[at:at+sample], pix[at+channel*sample:])
	}
	return still, nil
}

func (s Stills) warn(name string, warnings []string) {
	for _, warning := range warnings {
		s.Warn(fmt.Sprintf("warning: %s: %s", name, warning))
	}
}

// IsStillName reports whether path has the extension of an image format.
func IsStillName(path string) bool {
	_, ordinary := imagefile.FormatOf(path)
	_, floats := hdrfile.FormatOf(path)
	return ordinary || floats
}

// CheckStillName refuses a name that no still can be written under.
func CheckStillName(path string) error {
	if format, ordinary := imagefile.FormatOf(path); !IsStillName(path) || ordinary && !format.Writable() {
		return fmt.Errorf("%s: a picture's name must end in .png, .jpg, .tif, .bmp, .exr, .hdr or .pfm", path)
	}
	return nil
}

// StillLayout is the layout in which frames like l are saved as integers. It keeps
// the bit depth, but for floats, which become 8-bit with straight alpha.
func StillLayout(l compute.Layout) compute.Layout {
	out := compute.Layout{Size: l.Size, Format: compute.RGBA8, Alpha: l.Alpha}
	if l.Format == compute.RGBA16 || l.Format >= compute.Gray && l.YUV.Bits > 8 {
		out.Format = compute.RGBA16
	}
	if IsFloat(l) && l.Alpha == compute.Premultiplied {
		out.Alpha = compute.Straight
	}
	return out
}

// IsFloat reports whether a layout holds colour as floats.
func IsFloat(l compute.Layout) bool {
	return l.Format == compute.RGBA16F || l.Format == compute.RGBA32F
}

// Layout is the one in which frames like l are saved under a name.
func (s Stills) Layout(path string, l compute.Layout) compute.Layout {
	format, floats := hdrfile.FormatOf(path)
	if !floats {
		// A JPEG is laid over white, for which the encoder takes straight colour.
		if format, _ := imagefile.FormatOf(path); format == imagefile.JPEG && l.Alpha == compute.Premultiplied {
			l.Alpha = compute.Straight
		}
		return StillLayout(l)
	}
	out := compute.Layout{Size: l.Size, Format: compute.RGBA32F, Alpha: compute.Premultiplied}
	if format == hdrfile.EXR && l.Format != compute.RGBA32F && l.Format != compute.RGBA16 && l.YUV.Bits <= 10 {
		out.Format = compute.RGBA16F
	}
	if l.Alpha == compute.DataAlpha || s.KeepAlpha && IsFloat(l) {
		out.Alpha = l.Alpha
	}
	return out
}

// Write saves a still, laid out as [Stills.Layout] says, in the format that path
// names, whole or not at all.
func (s Stills) Write(ctx context.Context, path string, still Still) error {
	if err := CheckStillName(path); err != nil {
		return err
	}
	file, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if format, floats := hdrfile.FormatOf(path); floats {
		err = s.buffered(ctx, path, file, func(w io.Writer) ([]string, error) {
			return hdrfile.Encode(w, format, rasterOf(still.Frame), hdrfile.Options{})
		})
	} else {
		format, _ := imagefile.FormatOf(path)
		err = s.Encode(ctx, path, file, format, still)
	}
	if err != nil {
		return err
	}
	return file.Commit()
}

// Encode writes an unpadded still of integers, which it may change, to what is already open.
func (s Stills) Encode(ctx context.Context, name string, w io.Writer, format imagefile.Format, still Still) error {
	if still.Alpha == compute.DataAlpha && format == imagefile.JPEG {
		// Colour is opaque, and the data has nowhere to go.
		pix := still.Planes[0].Pix
		for at, sample := 0, len(pix)/(4*still.Size.X*still.Size.Y); at < len(pix); at += 4 * sample {
			pix[at+3*sample], pix[at+4*sample-1] = 0xff, 0xff
		}
	}
	// The file gets the samples as they are, whatever its alpha was said to mean.
	still.Alpha = compute.Straight
	img, err := still.Image()
	if err != nil {
		return err
	}
	return s.buffered(ctx, name, w, func(w io.Writer) ([]string, error) {
		return imagefile.Encode(w, img, format, imagefile.Options{Quality: s.Quality, Gray: still.Gray})
	})
}

func (s Stills) buffered(ctx context.Context, name string, w io.Writer, encode func(io.Writer) (warnings []string, err error)) error {
	buffered := bufio.NewWriterSize(contextWriter{ctx, w}, 256<<10)
	warnings, err := encode(buffered)
	if err := cmp.Or(err, buffered.Flush()); err != nil {
		return Named(name, err)
	}
	s.warn(name, warnings)
	return nil
}
