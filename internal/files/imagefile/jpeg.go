package imagefile

import (
	"bytes"
	"image"
	"image/color"
	"io"

	"github.com/kovidgoyal/imaging/jpeg"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/files/turbojpeg"
	"github.com/vkfx/vkfx/internal/files/ycbcr"
	"github.com/vkfx/vkfx/internal/pixel"
)

// loadTurboJPEG is a variable so that tests can do without the library.
var loadTurboJPEG = turbojpeg.Load

func decodeJPEG(src *codec.Source) (*codec.Picture, error) {
	// Each block takes at least a bit.
	config, err := src.CheckHeader(jpeg.DecodeConfig, 8*64*4)
	if err != nil {
		return nil, err
	}
	whole, err := src.Whole()
	if err != nil {
		return nil, err
	}
	stream := splitJPEG(whole)
	if !stream.ended && stream.hasEveryScan() {
		whole = append(whole, 0xff, endOfImage)
	}
	p := stream.describe()
	p.Gray = config.ColorModel == color.GrayModel
	err = decodeJPEGPixels(p, whole, stream, config)
	if err != nil && !stream.ended {
		return nil, io.ErrUnexpectedEOF
	}
	return p, err
}

// decodeJPEGPixels uses TurboJPEG's result only if that library finds no error. Go's decoder judges every
// other file, since it tells a harmless quirk from missing pixels, and the library warns of both alike.
// It also gets every progressive file, in which the library skips damage without a warning.
func decodeJPEGPixels(p *codec.Picture, whole []byte, stream jpegStream, config image.Config) (err error) {
	library := loadTurboJPEG()
	if library != nil && config.ColorModel != color.CMYKModel && !stream.isProgressive() {
		p.Frame, err = library.Decode(whole, image.Pt(config.Width, config.Height))
		if err == nil {
			return nil
		}
	}
	// Unlike the standard library's, this decoder takes every chroma subsampling.
	img, err := jpeg.Decode(bytes.NewReader(whole))
	if err != nil {
		return err
	}
	switch img := img.(type) {
	case *image.YCbCr:
		p.Frame = ycbcr.FullRange.Frame(img)
	case *image.CMYK:
		p.Frame = codec.FromImage(img)
		// Four inks have the layout of RGBA.
		p.CMYK = codec.FromImage(&image.NRGBA{Pix: img.Pix, Stride: img.Stride, Rect: img.Rect})
	default:
		p.Frame = codec.FromImage(img)
	}
	return nil
}

// describe returns all that the file holds but its pixels.
func (s jpegStream) describe() *codec.Picture {
	p := &codec.Picture{}
	var profile [256][]byte // by the sequence number that leads each part
	for _, segment := range s.head() {
		jfif, part := segment.after(app0, jfifPrefix), segment.after(app2, profilePrefix)
		exif, xmp := segment.after(app1, exifPrefix), segment.after(app1, xmpPrefix)
		switch {
		case segment.isFrameHeader():
			p.Coding.Chroma = chromaOf(segment.data)
		case len(jfif) >= 7:
			x, y, unit := be.Uint16(jfif[3:]), be.Uint16(jfif[5:]), metadata.Unit(jfif[2])
			p.Resolution = metadata.Stated(float64(x), float64(y), unit)
		case len(exif) > 0 && p.Blocks.EXIF == nil:
			p.Blocks.EXIF = exif
		case len(xmp) > 0 && p.Blocks.XMP == nil:
			p.Blocks.XMP = xmp
		case len(part) > 2:
			profile[part[0]] = part[2:]
		}
	}
	p.Blocks.Profile = bytes.Join(profile[:], nil)
	if len(p.Blocks.Profile) == 0 && p.Coding.Chroma != (image.Point{}) && metadata.SaysAdobeRGB(p.Blocks.EXIF) {
		adobeRGB := pixel.Layout{Primaries: pixel.AdobeRGB, Transfer: pixel.Gamma, Gamma: 563.0 / 256}
		p.Blocks.Profile = iccprofile.For(adobeRGB).Data
	}
	p.Attachments = s.attachments()
	p.UseEXIF()
	return p
}
