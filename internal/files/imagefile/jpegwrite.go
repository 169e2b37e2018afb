package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"io"
	"slices"
)

// longestSegment is the payload that a length of 16 bits leaves room for.
const longestSegment = 1<<16 - 3

// writeJPEG lays transparency over white, with a warning.
func writeJPEG(w io.Writer, o *output) error {
	if o.channels == 4 {
		o.raster, o.warnings = overWhite(o.raster), append(o.warnings, "JPEG has no transparency, so the image was laid over white")
	}
	// The same bytes when opaque, and the encoder is fast only for this type.
	var img image.Image = &image.RGBA{Pix: o.pix, Stride: o.stride, Rect: o.bounds()}
	if o.channels == 1 {
		img = grayImage(o.raster)
	}
	head, err := o.jpegHead()
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, img, &jpeg.Options{Quality: o.Quality}); err != nil {
		return err
	}
	if _, err := w.Write(slices.Concat(file.Next(2), head)); err != nil {
		return err
	}
	_, err = file.WriteTo(w)
	return err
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
