package hdrfile

import "github.com/vkfx/vkfx/internal/files/hdrfile/exr"

type (
	// Kept is what a decoded EXR hands on to an encoded one.
	Kept = exr.Kept
	// Compression is a lossless way to write an EXR. The zero value is ZIP.
	Compression = exr.Compression
)

// Compressions lists every Compression.
var Compressions = exr.Compressions

// ErrResized means that kept channels met a result of another size.
var ErrResized = exr.ErrResized

// ParseCompression returns the Compression whose String is name, in any letter case.
func ParseCompression(name string) (Compression, error) {
	return exr.ParseCompression(name)
}

func decodeEXR(src *source, q Request) (*Picture, error) {
	p, err := exr.Decode(src, src.size, exr.Request(q))
	if err != nil {
		return nil, err
	}
	return &Picture{
		Format: EXR, Color: p.Color, Data: p.Data, Motion: p.Motion, MotionUp: p.MotionUp,
		Channels: p.Channels, Aspect: p.Aspect, Primaries: p.Primaries, Kept: p.Kept, Warnings: p.Warnings,
	}, nil
}
