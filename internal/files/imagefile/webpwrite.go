package imagefile

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/gen2brain/webp"

	"github.com/vkfx/vkfx/internal/files/codec"
)

const losslessQuality = 100

func encodeWebP(w io.Writer, o *codec.Output) error {
	var file bytes.Buffer
	options := webp.Options{Quality: cmp.Or(o.Quality, DefaultQuality), Method: webp.DefaultMethod}
	if o.Quality == losslessQuality || o.Quality == 0 && o.Coding.LosslessWebP {
		// Quality is then the effort, of which the last quarter buys almost nothing.
		options.Lossless, options.Exact, options.Quality = true, true, webp.DefaultQuality
	}
	if err := webp.Encode(&file, asNRGBA(o.Frame), options); err != nil {
		return err
	}
	_, err := w.Write(withWebPBlocks(file.Bytes(), o))
	return err
}

// withWebPBlocks puts the picture's chunks in the extended layout, if there is metadata.
func withWebPBlocks(file []byte, o *codec.Output) []byte {
	const fileHeader, extension = 12, 18
	const hasProfile, hasAlpha, hasEXIF, hasXMP = 1 << 5, 1 << 4, 1 << 3, 1 << 2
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
	canvas := le.AppendUint64(nil, uint64(o.Size.X-1)|uint64(o.Size.Y-1)<<24)[:6]
	return riffChunk("RIFF", []byte("WEBP"), riffChunk("VP8X", []byte{flags, 0, 0, 0}, canvas), profile, picture, exif, xmp)
}

func riffChunk(name string, parts ...[]byte) []byte {
	data := slices.Concat(parts...)
	return slices.Concat(le.AppendUint32([]byte(name), uint32(len(data))), data, make([]byte, len(data)%2))
}
