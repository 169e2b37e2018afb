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
	file := stored{image: img, turn: orientation(dir.short(tagOrientation))}
	file.profile, file.profileErr = dir.blob(tagICCProfile)
	if dir.hasNext {
		file.more = morePages
	}
	return file, nil
}
