package imagefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"slices"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/turbojpeg"
)

// longestSegment is the payload that a length of 16 bits leaves room for.
const longestSegment = 1<<16 - 3

// encodeJPEG composites transparency over white, with a warning.
func encodeJPEG(w *codec.Writer, o *codec.Output) error {
	if o.Channels == 4 {
		o.Frame = overWhite(o.Frame)
		o.Warn("JPEG has no transparency, so the image was laid over white")
	}
	head, err := jpegHead(o)
	if err != nil {
		return err
	}
	file, err := encodeJPEGPixels(o)
	if err != nil {
		return err
	}
	w.Put([]byte{0xff, startOfImage}, head, withoutHead(file))
	return w.Err
}

// encodeJPEGPixels returns a file of the pixels alone.
func encodeJPEGPixels(o *codec.Output) ([]byte, error) {
	quality := cmp.Or(o.Quality, DefaultQuality)
	subsampling := subsamplingFor(o.Coding.Chroma, quality)
	if o.Channels == 1 {
		subsampling = turbojpeg.Gray
	}
	if library := loadTurboJPEG(); library != nil {
		return library.Encode(o.Frame, subsampling, quality)
	}
	// Opaque pixels are the same in both types, and Go's encoder is fast only for this one.
	var img image.Image = (*image.RGBA)(asNRGBA(o.Frame))
	if subsampling == turbojpeg.Gray {
		img = asGray(o.Frame)
	} else if subsampling != turbojpeg.YCbCr420 && !codec.IsGray(o.Frame) {
		o.Warn("without TurboJPEG its chroma is halved to 4:2:0: " + turbojpeg.InstallHint())
	}
	var file bytes.Buffer
	err := jpeg.Encode(&file, img, &jpeg.Options{Quality: quality})
	return file.Bytes(), err
}

// withoutHead removes an encoder's start marker, and the JFIF segment that jpegHead's replaces.
func withoutHead(file []byte) []byte {
	file = file[2:]
	if file[1] == app0 {
		file = file[2+be.Uint16(file[2:]):]
	}
	return file
}

// jpegHead returns the segments that follow the start marker.
func jpegHead(o *codec.Output) (head []byte, err error) {
	add := func(marker byte, prefix string, data []byte) {
		if len(data) > 0 {
			head = be.AppendUint16(append(head, 0xff, marker), uint16(2+len(prefix)+len(data)))
			head = append(append(head, prefix...), data...)
		}
	}
	if o.Resolution.Known() {
		x, y, unit := o.Resolution.JFIF()
		add(app0, jfifPrefix, append(be.AppendUint16(be.AppendUint16([]byte{1, 2, byte(unit)}, x), y), 0, 0))
	}
	addBlock := func(name, prefix string, block []byte) {
		if len(prefix)+len(block) > longestSegment {
			o.Warn(fmt.Sprintf("its %s is over the 64 KiB that JPEG holds, and is not kept", name))
		} else {
			add(app1, prefix, block)
		}
	}
	addBlock("EXIF", exifPrefix, o.Blocks.EXIF)
	addBlock("XMP", xmpPrefix, o.Blocks.XMP)
	parts := slices.Collect(slices.Chunk(o.Blocks.Profile, longestSegment-len(profilePrefix)-2))
	if len(parts) > 255 {
		return nil, errors.New("its colour profile is too long for a JPEG")
	}
	for i, part := range parts {
		add(app2, profilePrefix, append([]byte{byte(i + 1), byte(len(parts))}, part...))
	}
	return head, nil
}

// fullChromaQuality is the quality from which halved chroma would be the larger part of a JPEG's error.
const fullChromaQuality = 95

// subsamplingFor returns the coarsest that keeps all of an input's chroma. If that is unknown, the quality decides.
func subsamplingFor(c image.Point, quality int) turbojpeg.Subsampling {
	halfAcross, halfDown := c.X%2 == 0, c.Y%2 == 0
	switch {
	case c == image.Point{} && quality >= fullChromaQuality:
		return turbojpeg.YCbCr444
	case c == image.Pt(4, 1):
		return turbojpeg.YCbCr411
	case c == image.Point{}, halfAcross && halfDown:
		return turbojpeg.YCbCr420
	case halfAcross:
		return turbojpeg.YCbCr422
	case halfDown:
		return turbojpeg.YCbCr440
	}
	return turbojpeg.YCbCr444
}
