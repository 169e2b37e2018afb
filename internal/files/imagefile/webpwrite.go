package imagefile

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/gen2brain/webp"
)

const losslessQuality = 100

func writeWebP(w io.Writer, o *output) error {
	// The encoder takes no padding after rows.
	pixels := newRaster(o.width, o.height, 1)
	for y := range o.height {
		copy(pixels.row(y), o.row(y))
	}
	var file bytes.Buffer
	options := webp.Options{Quality: o.Quality, Method: webp.DefaultMethod}
	if o.Quality == losslessQuality {
		// Quality is then the effort, of which the last quarter buys almost nothing.
		options.Lossless, options.Exact, options.Quality = true, true, webp.DefaultQuality
	}
	if err := webp.Encode(&file, pixels.image(), options); err != nil {
		return err
	}
	_, err := w.Write(o.withWebPBlocks(file.Bytes()))
	return err
}

// withWebPBlocks puts the picture's chunks in the extended layout, if there is metadata.
func (o *output) withWebPBlocks(file []byte) []byte {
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
	profile, exif, xmp := optional(hasProfile, "ICCP", o.Blocks.Profile), optional(hasEXIF, "EXIF", o.Blocks.EXIF), optional(hasXMP, "XMP ", o.Blocks.XMP)
	if flags == 0 {
		return file
	}
	picture := file[fileHeader:]
	if bytes.HasPrefix(picture, []byte("VP8X")) {
		picture = picture[extension:]
	}
	if o.channels == 4 {
		flags |= hasAlpha
	}
	canvas := binary.LittleEndian.AppendUint64(nil, uint64(o.width-1)|uint64(o.height-1)<<24)[:6]
	return riffChunk("RIFF", []byte("WEBP"), riffChunk("VP8X", []byte{flags, 0, 0, 0}, canvas), profile, picture, exif, xmp)
}

func riffChunk(name string, parts ...[]byte) []byte {
	data := slices.Concat(parts...)
	return slices.Concat(binary.LittleEndian.AppendUint32([]byte(name), uint32(len(data))), data, make([]byte, len(data)%2))
}
