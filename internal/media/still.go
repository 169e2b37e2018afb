package media

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/imagefile"
	"github.com/vkfx/vkfx/internal/outfile"
)

// A Still is one picture.
type Still struct {
	compute.Frame
	Gray bool // whether it came from a grey file, and so is saved as one while it stays grey
}

// Stills reads and writes image files. It is safe for concurrent use if Warn is.
type Stills struct {
	MaxSide int
	Quality int // of a JPEG; 0 is the default
	Warn    func(message string)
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

// Decode is Read for what is already open.
func (s Stills) Decode(name string, r io.ReadSeeker, data bool) (Still, error) {
	decode := imagefile.Decode
	if data {
		decode = imagefile.DecodeData
	}
	picture, err := decode(r, imagefile.Limits{MaxSide: s.MaxSide})
	if err != nil {
		return Still{}, Named(name, err)
	}
	s.warn(name, picture.Warnings)
	return Still{compute.FrameOf(picture.Image), picture.Gray}, nil
}

func (s Stills) warn(name string, warnings []string) {
	for _, warning := range warnings {
		s.Warn(fmt.Sprintf("warning: %s: %s", name, warning))
	}
}

// IsStillName reports whether path has the extension of an image format.
func IsStillName(path string) bool {
	_, ok := imagefile.FormatOf(path)
	return ok
}

// CheckStillName refuses a name that no still can be written under.
func CheckStillName(path string) error {
	if format, ok := imagefile.FormatOf(path); !ok || !format.Writable() {
		return fmt.Errorf("%s: a picture's name must end in .png, .jpg, .tif or .bmp", path)
	}
	return nil
}

// StillLayout is the layout in which frames like l are saved as stills. It keeps
// the bit depth, but for floats, which become 8-bit.
func StillLayout(l compute.Layout) compute.Layout {
	out := compute.Layout{Size: l.Size, Format: compute.RGBA8, Alpha: l.Alpha}
	if l.Format == compute.RGBA16 || l.Format >= compute.Gray && l.YUV.Bits > 8 {
		out.Format = compute.RGBA16
	}
	return out
}

// Write saves a still in the format that path names, whole or not at all.
func (s Stills) Write(ctx context.Context, path string, still Still) error {
	if err := CheckStillName(path); err != nil {
		return err
	}
	file, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	format, _ := imagefile.FormatOf(path)
	if err := s.Encode(ctx, path, file, format, still); err != nil {
		return err
	}
	return file.Commit()
}

// Encode is Write for what is already open.
func (s Stills) Encode(ctx context.Context, name string, w io.Writer, format imagefile.Format, still Still) error {
	// The file gets the samples as they are, whatever its alpha was said to mean.
	still.Alpha = compute.Straight
	img, err := still.Image()
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(contextWriter{ctx, w}, 256<<10)
	warnings, err := imagefile.Encode(buffered, img, format, imagefile.Options{Quality: s.Quality, Gray: still.Gray})
	if err := cmp.Or(err, buffered.Flush()); err != nil {
		return Named(name, err)
	}
	s.warn(name, warnings)
	return nil
}
