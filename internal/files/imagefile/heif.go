package imagefile

import (
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/vkfx/vkfx/internal/files/heif"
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
	// Unstated, or near enough to sRGB, by the codes of ITU-T H.273.
	plain := slices.Contains([]uint8{0, 1, 2, 5, 6}, p.Colours.Primaries) && slices.Contains([]uint8{0, 1, 2, 6, 13, 14, 15}, p.Colours.Transfer)
	file.warnIf(!plain && !src.Data && p.Blocks.Profile == nil,
		fmt.Sprintf("it is HDR or wide gamut (primaries %d, transfer %d), but is taken as sRGB", p.Colours.Primaries, p.Colours.Transfer))
	return file, nil
}
