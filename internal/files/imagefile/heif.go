package imagefile

import (
	"image"

	"github.com/vkfx/vkfx/internal/files/heif"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

var (
	heicCodec = codec{name: "HEIC", extensions: []string{".heic", ".heif", ".hif"}, read: readHEIF}
	avifCodec = codec{name: "AVIF", extensions: []string{".avif"}, read: readHEIF}
)

func readHEIF(src *source) (stored, error) {
	whole, err := src.whole()
	if err != nil {
		return stored{}, err
	}
	p, err := heif.Decode(whole, func(size image.Point) error { return src.allow(size, 0) })
	if err != nil {
		return stored{}, err
	}
	file := stored{image: p.Image, Blocks: p.Blocks}
	// EXIF's orientation only repeats the boxes, which libheif has followed.
	file.followEXIF()
	if file.turn.sideways() {
		file.resolution = file.resolution.Turned()
	}
	file.turn = 0
	file.warnIf(heif.IsSequence(whole), moreFrames)
	file.warnIf(p.Others, "the file has several pictures; only its main one is used")
	file.warnIf(p.TooLong && src.KeepMetadata, longerBlock)
	file.attachments, file.mastering = p.Attachments, p.Mastering
	// A profile beside the codes of PQ or HLG is only an SDR rendering, for programs that know neither.
	codes := metadata.Color{Primaries: p.Colours.Primaries, Transfer: p.Colours.Transfer}
	color, _ := codes.Layout() // follow warns
	if p.Blocks.Profile == nil || pixel.IsHDR(color) {
		file.follow(codes, src)
	}
	if p.ColoursErr != nil && !src.Data {
		file.warnIf(true, "its colour codes can't be read, so sRGB is assumed: "+p.ColoursErr.Error())
	}
	return file, nil
}
