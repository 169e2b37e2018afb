package imagefile

import (
	"image"
	stdpng "image/png"
	"io"

	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/files/png"
)

var pngCodec = codec{
	name: "PNG", extensions: []string{".png", ".apng"}, signatures: []string{"\x89PNG\r\n\x1a\n"},
	read: readPNG, write: writePNG, bits: []int{8, 16}, holdsMetadata: true,
	compressions: []string{"fast", "none", "zip", "best", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9"},
}

func readPNG(src *source) (stored, error) {
	// Deflate packs 1,032 bytes into one.
	if _, err := src.allowHeader(stdpng.DecodeConfig, 8*1032); err != nil {
		return stored{}, err
	}
	f, err := png.Decode(src, src.KeepMetadata)
	if err != nil {
		return stored{}, err
	}
	file := stored{image: f.Image, gray: f.Gray, resolution: f.Resolution, Blocks: f.Blocks, profileErr: f.ProfileErr}
	file.followEXIF()
	if file.EXIF == nil {
		file.EXIF = f.TextEXIF
	}
	file.mastering = f.Mastering
	if !file.follow(f.Codes, src) && f.Blocks.Profile == nil && f.ProfileErr == nil && !f.SRGB {
		file.follow(metadata.Calibrated(f.Gamma, f.Chromaticities), src)
	}
	file.warnIf(f.Animated, moreFrames)
	file.warnIf(f.TooLong && src.KeepMetadata, longerBlock)
	return file, nil
}

func writePNG(w io.Writer, o *output) error {
	level, named := map[string]png.Level{"": png.Fast, "fast": png.Fast, "none": png.None, "zip": 6, "best": 9}[o.Compression]
	if !named {
		level = png.Level(o.Compression[0] - '0')
	}
	pixels := png.Raster{Pix: o.pix, Stride: o.stride, Size: image.Pt(o.width, o.height), Depth: o.depth}
	return png.Encode(w, pixels, png.Options{
		Channels: o.channels, Level: level, Resolution: o.Resolution,
		Blocks: o.Blocks, Color: o.Codes, Mastering: o.Mastering,
	})
}
