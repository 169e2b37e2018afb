package imagefile

import (
	"bytes"
	"cmp"
	"image"
	"slices"

	libwebp "github.com/gen2brain/webp"

	"github.com/vkfx/vkfx/internal/files/codec"
)

const losslessQuality = 100

// The flags of a VP8X chunk.
const hasProfile, hasAlpha, hasEXIF, hasXMP = 1 << 5, 1 << 4, 1 << 3, 1 << 2

func encodeWebP(w *codec.Writer, o *codec.Output) error {
	var file bytes.Buffer
	options := libwebp.Options{Quality: cmp.Or(o.Quality, DefaultQuality), Method: libwebp.DefaultMethod}
	if o.Quality == losslessQuality || o.Quality == 0 && o.Coding.LosslessWebP {
		// Quality is then the effort, of which the last quarter buys almost nothing.
		options.Lossless, options.Exact, options.Quality = true, true, libwebp.DefaultQuality
	}
	if err := libwebp.Encode(&file, asNRGBA(o.Frame), options); err != nil {
		return err
	}
	w.Put(withWebPBlocks(file.Bytes(), o))
	return w.Err
}

// withWebPBlocks puts the picture's chunks in the extended layout, if there is metadata.
func withWebPBlocks(file []byte, o *codec.Output) []byte {
	const fileHeader, extension = 12, 18
	var flags byte
	optional := func(flag byte, name string, block []byte) []byte {
		if len(block) == 0 {
			return nil
		}
		flags |= flag
		return riffChunk(name, block)
	}
	profile := optional(hasProfile, "ICCP", o.Blocks.Profile)
	exif, xmp := optional(hasEXIF, "EXIF", o.Blocks.EXIF), optional(hasXMP, "XMP ", o.Blocks.XMP)
	if flags == 0 {
		return file
	}
	picture := file[fileHeader:]
	if bytes.HasPrefix(picture, []byte("VP8X")) {
		picture = picture[extension:]
	}
	if o.Channels == 4 {
		flags |= hasAlpha
	}
	return extendedWebP(flags, o.Size, profile, picture, exif, xmp)
}

// extendedWebP returns a file that starts with a VP8X chunk.
func extendedWebP(flags byte, size image.Point, chunks ...[]byte) []byte {
	canvas := le.AppendUint64(nil, uint64(size.X-1)|uint64(size.Y-1)<<24)[:6]
	head := [][]byte{[]byte("WEBP"), riffChunk("VP8X", []byte{flags, 0, 0, 0}, canvas)}
	return riffChunk("RIFF", append(head, chunks...)...)
}

func riffChunk(name string, parts ...[]byte) []byte {
	data := slices.Concat(parts...)
	return slices.Concat(le.AppendUint32([]byte(name), uint32(len(data))), data, make([]byte, len(data)%2))
}
