package imagefile

import (
	"bufio"
	"image"
	"image/png"

	"github.com/kovidgoyal/imaging/prism/meta/pngmeta"
)

func readPNG(src *source, _ image.Config) (stored, error) {
	// Pixels come first: that checks the chunk lengths, which pngmeta trusts.
	img, err := png.Decode(bufio.NewReaderSize(src, 64<<10))
	if err != nil {
		return stored{}, err
	}
	file := stored{image: img}
	chunks, err := pngmeta.ExtractMetadata(bufio.NewReader(src.rewind()))
	if err != nil {
		file.profileErr = err
		return file, nil
	}
	file.turn = exifOrientation(chunks.ExifData())
	file.profile, file.profileErr = chunks.ICCProfileData()
	if chunks.NumFrames > 1 {
		file.more = moreFrames
	}
	return file, nil
}
