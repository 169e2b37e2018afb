package imagefile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"io"

	"github.com/kovidgoyal/imaging/jpeg"

	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/files/turbojpeg"
	"github.com/vkfx/vkfx/internal/pixel"
)

var jpegCodec = codec{
	name: "JPEG", extensions: []string{".jpg", ".jpeg", ".jpe", ".jfif"}, signatures: []string{"\xff\xd8\xff"},
	read: readJPEG, write: writeJPEG, bits: []int{8}, maxSide: 1<<16 - 1, holdsMetadata: true,
}

// loadTurboJPEG is a variable so that tests can do without the library.
var loadTurboJPEG = turbojpeg.Load

func readJPEG(src *source) (stored, error) {
	// Each block takes at least a bit.
	config, err := src.allowHeader(jpeg.DecodeConfig, 8*64*4)
	if err != nil {
		return stored{}, err
	}
	whole, err := src.whole()
	if err != nil {
		return stored{}, err
	}
	stream := splitJPEG(whole)
	if !stream.ended && stream.hasEveryScan() {
		whole = append(whole, 0xff, endOfImage)
	}
	file := stream.describe()
	file.gray = config.ColorModel == color.GrayModel
	file.image, err = decodeJPEG(whole, stream, config)
	if err != nil && !stream.ended {
		return stored{}, io.ErrUnexpectedEOF
	}
	if m, ok := file.image.(*image.CMYK); ok {
		file.inks = raster{m.Pix, m.Stride, m.Rect.Dx(), m.Rect.Dy(), 1}
	}
	return file, err
}

// decodeJPEG takes TurboJPEG's picture only if that library finds no fault. Go's decoder judges every
// other file, since it tells a harmless quirk from missing pixels, and the library warns of both alike.
// It also gets every progressive file, in which the library passes over damage without a warning.
func decodeJPEG(whole []byte, stream jpegStream, config image.Config) (image.Image, error) {
	library := loadTurboJPEG()
	if library != nil && config.ColorModel != color.CMYKModel && !stream.isProgressive() {
		img, err := library.Decode(whole, image.Pt(config.Width, config.Height))
		if err == nil {
			return img, nil
		}
	}
	// Unlike the standard library's, this decoder takes every chroma subsampling.
	return jpeg.Decode(bytes.NewReader(whole))
}

// describe returns all that the file holds but its pixels.
func (s jpegStream) describe() (file stored) {
	var profile [256][]byte // by the sequence number that leads each part
	for _, segment := range s.head() {
		jfif, part := segment.after(app0, jfifPrefix), segment.after(app2, profilePrefix)
		exif, xmp := segment.after(app1, exifPrefix), segment.after(app1, xmpPrefix)
		switch be := binary.BigEndian; {
		case segment.isFrameHeader():
			file.coding.Chroma = chromaOf(segment.data)
		case len(jfif) >= 7:
			x, y, unit := be.Uint16(jfif[3:]), be.Uint16(jfif[5:]), metadata.Unit(jfif[2])
			file.resolution = metadata.Stated(float64(x), float64(y), unit)
		case len(exif) > 0 && file.EXIF == nil:
			file.EXIF = exif
		case len(xmp) > 0 && file.XMP == nil:
			file.XMP = xmp
		case len(part) > 2:
			profile[part[0]] = part[2:]
		}
	}
	file.Profile = bytes.Join(profile[:], nil)
	if len(file.Profile) == 0 && file.coding.Chroma != (Chroma{}) && metadata.SaysAdobeRGB(file.EXIF) {
		const adobeGamma = 563.0 / 256
		file.Profile = iccprofile.For(pixel.Layout{Primaries: pixel.AdobeRGB, Transfer: pixel.Gamma, Gamma: adobeGamma}).Data
	}
	file.attachments = s.attachments()
	file.followEXIF()
	return file
}
