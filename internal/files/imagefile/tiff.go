package imagefile

import (
	"image"

	"golang.org/x/image/tiff"
)

func readTIFF(src *source, _ image.Config) (stored, error) {
	dir := readDirectory(src)
	const separatePlanes = 2
	if dir.short(tagPlanarConfig) == separatePlanes && dir.short(tagSamplesPerPixel) > 1 {
		// The decoder doesn't look, and would scramble the channels.
		return stored{}, tiff.UnsupportedError("a plane per channel")
	}
	img, err := tiff.Decode(src.rewind())
	if err != nil {
		return stored{}, err
	}
	if gray, ok := img.(*image.Gray); ok && isNegativeFax(dir) {
		for i := range gray.Pix {
			gray.Pix[i] ^= 0xff
		}
	}
	file := stored{image: img, turn: orientation(dir.short(tagOrientation))}
	file.profile, file.profileErr = dir.blob(tagICCProfile)
	if dir.hasNext {
		file.more = morePages
	}
	return file, nil
}

// isNegativeFax reports fax coding whose "white" runs, being zero bits, stand for
// black. libtiff reads them so; the decoder here always makes them white.
func isNegativeFax(dir directory) bool {
	const group3, group4, blackIsZero = 3, 4, 1
	compression := dir.short(tagCompression)
	return (compression == group3 || compression == group4) && dir.short(tagPhotometric) == blackIsZero
}
