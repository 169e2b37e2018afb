package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"io"
	"slices"

	"github.com/vkfx/vkfx/internal/files/turbojpeg"
)

// longestSegment is the payload that a length of 16 bits leaves room for.
const longestSegment = 1<<16 - 3

// writeJPEG lays transparency over white, with a warning.
func writeJPEG(w io.Writer, o *output) error {
	if o.channels == 4 {
		o.raster, o.warnings = overWhite(o.raster), append(o.warnings, "JPEG has no transparency, so the image was laid over white")
	}
	head, err := o.jpegHead()
	if err != nil {
		return err
	}
	file, err := o.encodeJPEG()
	if err != nil {
		return err
	}
	if _, err := w.Write(slices.Concat([]byte{0xff, startOfImage}, head)); err != nil {
		return err
	}
	_, err = w.Write(withoutHead(file))
	return err
}

// encodeJPEG returns a file of the pixels alone.
func (o *output) encodeJPEG() ([]byte, error) {
	subsampling := o.Source.Chroma.subsampling(o.Quality)
	if o.channels == 1 {
		subsampling = turbojpeg.Gray
	}
	if library := loadTurboJPEG(); library != nil {
		return library.Encode(&image.NRGBA{Pix: o.pix, Stride: o.stride, Rect: o.bounds()}, subsampling, o.Quality)
	}
	// The same bytes when opaque, and Go's encoder is fast only for this type.
	var img image.Image = &image.RGBA{Pix: o.pix, Stride: o.stride, Rect: o.bounds()}
	if subsampling == turbojpeg.Gray {
		img = grayImage(o.raster)
	} else if subsampling != turbojpeg.YCbCr420 && !o.gray() {
		o.warnings = append(o.warnings, "without TurboJPEG its chroma is halved to 4:2:0: "+turbojpeg.InstallHint())
	}
	var file bytes.Buffer
	err := jpeg.Encode(&file, img, &jpeg.Options{Quality: o.Quality})
	return file.Bytes(), err
}

// withoutHead removes an encoder's start marker, and the JFIF segment that jpegHead's replaces.
func withoutHead(file []byte) []byte {
	file = file[2:]
	if file[1] == app0 {
		file = file[2+binary.BigEndian.Uint16(file[2:]):]
	}
	return file
}

// jpegHead returns the segments that follow the start marker.
func (o *output) jpegHead() (head []byte, err error) {
	be := binary.BigEndian
	add := func(marker byte, prefix string, data []byte) {
		if len(data) > 0 {
			head = append(append(be.AppendUint16(append(head, 0xff, marker), uint16(2+len(prefix)+len(data))), prefix...), data...)
		}
	}
	if o.Resolution.Known() {
		x, y, unit := o.Resolution.JFIF()
		add(app0, jfifPrefix, append(be.AppendUint16(be.AppendUint16([]byte{1, 2, byte(unit)}, x), y), 0, 0))
	}
	o.dropUnless(len(exifPrefix)+len(o.Blocks.EXIF) <= longestSegment, &o.Blocks.EXIF, "its EXIF is over the 64 KiB that %v holds, and is not kept", JPEG)
	o.dropUnless(len(xmpPrefix)+len(o.Blocks.XMP) <= longestSegment, &o.Blocks.XMP, "its XMP is over the 64 KiB that %v holds, and is not kept", JPEG)
	add(app1, exifPrefix, o.Blocks.EXIF)
	add(app1, xmpPrefix, o.Blocks.XMP)
	parts := slices.Collect(slices.Chunk(o.Blocks.Profile, longestSegment-len(profilePrefix)-2))
	if len(parts) > 255 {
		return nil, errors.New("its colour profile is too long for a JPEG")
	}
	for i, part := range parts {
		add(app2, profilePrefix, append([]byte{byte(i + 1), byte(len(parts))}, part...))
	}
	return head, nil
}
