package imagefile

import (
	"image"
	"io"

	"github.com/vkfx/vkfx/internal/files/heif"
	"github.com/vkfx/vkfx/internal/files/metadata"
)

var (
	heicCodec = codec{name: "HEIC", extensions: []string{".heic", ".heif", ".hif"}, read: readHEIF}
	avifCodec = codec{name: "AVIF", extensions: []string{".avif"}, read: readHEIF}
)

// longestHEIF bounds a file, which libheif is given whole.
const longestHEIF = 1 << 30

func readHEIF(src *source) (stored, error) {
	if src.length > longestHEIF {
		return stored{}, refusal("the file is over the limit of 1 GiB for HEIC and AVIF")
	}
	whole := make([]byte, src.length)
	if _, err := io.ReadFull(src, whole); err != nil {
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
