package imagefile

import (
	"image"

	"github.com/vkfx/vkfx/internal/files/heif"
	"github.com/vkfx/vkfx/internal/files/metadata"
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
	if file.followEXIF(); file.turn.sideways() {
		file.resolution = file.resolution.Turned()
	}
	file.turn = 0
	file.warnIf(heif.IsSequence(whole), moreFrames)
	file.warnIf(p.Others, "the file has several pictures; only its main one is used")
	file.warnIf(p.TooLong && src.KeepMetadata, longerBlock)
	if p.Blocks.Profile == nil {
		file.follow(metadata.Color{Primaries: p.Colours.Primaries, Transfer: p.Colours.Transfer}, src)
	}
	return file, nil
}
