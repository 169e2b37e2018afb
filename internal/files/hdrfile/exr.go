package hdrfile

import "github.com/vkfx/vkfx/internal/files/hdrfile/exr"

type (
	// Kept is what a decoded EXR hands on to an encoded one.
	Kept = exr.Kept
	// Move is a step that the colour has been through, and that what is kept follows.
	Move = exr.Move
	// Timing is an EXR's frame rate and timecode.
	Timing = exr.Timing
	// Compression is a lossless way to write an EXR. The zero value is that of what is kept, or else ZIP.
	Compression = exr.Compression
)

// Compressions lists those that have a name.
var Compressions = exr.Compressions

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
		Channels: p.Channels, Aspect: p.Aspect, Primaries: p.Primaries, Timing: p.Timing, Kept: p.Kept, Warnings: p.Warnings,
	}, nil
}
