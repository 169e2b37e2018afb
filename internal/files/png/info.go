package png

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

const (
	xmpKeyword = "XML:com.adobe.xmp"
	perMetre   = 1 // the unit of pHYs
)

var infoChunks = []string{"pHYs", "acTL", "eXIf", "iCCP", "cICP", "sRGB", "gAMA", "cHRM", "mDCV", "cLLI"}

// readInfo reads the current chunk, if it is an ancillary one that matters here.
func (d *decoder) readInfo(c *chunkReader) {
	isText := c.name == "iTXt" || c.name == "zTXt" || c.name == "tEXt"
	if !slices.Contains(infoChunks, c.name) && (!isText || !d.withText) {
		return
	}
	data, err := metadata.ReadBlock(c)
	switch {
	case err != nil && c.name == "iCCP":
		d.ProfileErr = err
	case err != nil:
		d.tooLong = true // or else the file can't be read, which the next chunk finds
	case c.name == "pHYs" && len(data) == 9 && data[8] == perMetre:
		d.Resolution = metadata.PerMetre(be.Uint32(data), be.Uint32(data[4:]))
	case c.name == "pHYs" && len(data) == 9:
		d.Resolution = metadata.Stated(float64(be.Uint32(data)), float64(be.Uint32(data[4:])), metadata.NoUnit)
	case c.name == "acTL" && len(data) == 8:
		d.animated = be.Uint32(data) > 1
	case c.name == "eXIf":
		d.Blocks.EXIF = bytes.TrimPrefix(data, []byte(metadata.EXIFPrefix))
	case c.name == "iCCP" && d.Blocks.Profile == nil && d.ProfileErr == nil:
		_, rest, _ := bytes.Cut(data, []byte{0})
		d.Blocks.Profile, d.ProfileErr = inflated(rest[min(len(rest), 1):])
	case isText:
		d.readText(c.name, data)
	default:
		d.readColor(c.name, data)
	}
}

func (d *decoder) readText(chunk string, data []byte) {
	keyword, data, _ := bytes.Cut(data, []byte{0})
	var block *[]byte
	switch string(keyword) {
	case xmpKeyword, "Raw profile type xmp":
		block = &d.Blocks.XMP
	case "Raw profile type exif", "Raw profile type APP1":
		block = &d.textEXIF
	}
	const mostTexts = 8
	if block == nil || *block != nil || len(data) < 2 || d.texts == mostTexts {
		return
	}
	d.texts++
	compressed := false
	switch chunk {
	case "zTXt":
		compressed, data = true, data[1:]
	case "iTXt":
		compressed = data[0] != 0
		fields := bytes.SplitN(data[2:], []byte{0}, 3) // a language, a translated keyword and the text
		data = fields[len(fields)-1]
	}
	if compressed {
		var err error
		data, err = inflated(data)
		d.tooLong = d.tooLong || errors.Is(err, metadata.ErrTooLong)
	}
	if string(keyword) != xmpKeyword {
		data = bytes.TrimPrefix(rawProfile(data), []byte(metadata.EXIFPrefix))
	}
	*block = data
}

// rawProfile reads ImageMagick's lines: an empty one, a name, a length, and then hexadecimal digits.
func rawProfile(text []byte) []byte {
	lines := bytes.SplitN(text, []byte("\n"), 4)
	block, err := hex.AppendDecode(nil, bytes.ReplaceAll(lines[len(lines)-1], []byte("\n"), nil))
	if err != nil {
		return nil
	}
	return block
}

func inflated(data []byte) ([]byte, error) {
	r, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it is not compressed as it should be: %w", err)
	}
	return metadata.ReadBlock(r)
}

func writeInfo(w *codec.Writer, resolution metadata.Resolution, b metadata.Blocks) {
	if len(b.Profile) > 0 {
		chunk := bytes.NewBufferString("ICC profile\x00\x00")
		z := zlib.NewWriter(chunk)
		_, _ = z.Write(b.Profile) // a Buffer takes everything
		_ = z.Close()
		writeChunk(w, "iCCP", chunk.Bytes())
	}
	if resolution.Known() {
		unit := byte(perMetre)
		x, y, ok := resolution.InMetres()
		if !ok {
			unit = 0
			x, y = resolution.Aspect(math.MaxInt32)
		}
		writeChunk(w, "pHYs", append(be.AppendUint32(be.AppendUint32(nil, x), y), unit))
	}
	if len(b.EXIF) > 0 {
		writeChunk(w, "eXIf", b.EXIF)
	}
	if len(b.XMP) > 0 {
		writeChunk(w, "iTXt", append([]byte(xmpKeyword+"\x00\x00\x00\x00\x00"), b.XMP...))
	}
}

// perChromaticity is the unit of cHRM.
const perChromaticity = 100000

// coordinates are in the order of cHRM.
func coordinates(p *pixel.Primaries) [8]*float32 {
	w, r, g, b := &p.White, &p.Red, &p.Green, &p.Blue
	return [...]*float32{&w[0], &w[1], &r[0], &r[1], &g[0], &g[1], &b[0], &b[1]}
}

func (d *decoder) readColor(name string, data []byte) {
	nits := func(at int) float64 { return float64(be.Uint32(data[at:])) / metadata.PerNit }
	xy := func(at int) [2]float32 {
		x, y := float32(be.Uint16(data[at:])), float32(be.Uint16(data[at+2:]))
		return [2]float32{x / metadata.PerChromaticity, y / metadata.PerChromaticity}
	}
	switch m := &d.Mastering; {
	case name == "cICP" && len(data) == 4:
		d.cICP = metadata.Color{Primaries: data[0], Transfer: data[1], VideoRange: data[3] == 0}
	case name == "sRGB":
		d.sRGB = true
	case name == "gAMA" && len(data) == 4:
		d.calibration.Gamma = be.Uint32(data)
	case name == "cHRM" && len(data) == 32:
		for i, coordinate := range coordinates(&d.calibration.Chromaticities) {
			*coordinate = float32(be.Uint32(data[4*i:])) / perChromaticity
		}
	case name == "mDCV" && len(data) == 24:
		m.Display = pixel.Primaries{Red: xy(0), Green: xy(4), Blue: xy(8), White: xy(12)}
		m.MaxNits, m.MinNits = nits(16), nits(20)
	case name == "cLLI" && len(data) == 8:
		m.MaxCLL, m.MaxFALL = nits(0), nits(4)
	}
}

func writeColor(w *codec.Writer, color metadata.Color, m metadata.Mastering) {
	withNits := func(data []byte, a, b float64) []byte {
		data = be.AppendUint32(data, uint32(math.Round(a*metadata.PerNit)))
		return be.AppendUint32(data, uint32(math.Round(b*metadata.PerNit)))
	}
	if color.Gamma != 0 {
		writeChunk(w, "gAMA", be.AppendUint32(nil, color.Gamma))
	}
	switch {
	case color.Chromaticities != pixel.Primaries{}:
		var data []byte
		for _, coordinate := range coordinates(&color.Chromaticities) {
			data = be.AppendUint32(data, uint32(math.Round(float64(*coordinate)*perChromaticity)))
		}
		writeChunk(w, "cHRM", data)
	case color.Gamma != 0:
	case color.VideoRange:
		writeChunk(w, "cICP", []byte{color.Primaries, color.Transfer, 0, 0})
	case color != metadata.Color{}:
		writeChunk(w, "cICP", []byte{color.Primaries, color.Transfer, 0, 1})
	}
	if m.HasDisplay() {
		var data []byte
		for _, xy := range m.Chromaticities() {
			data = be.AppendUint16(be.AppendUint16(data, xy[0]), xy[1])
		}
		writeChunk(w, "mDCV", withNits(data, m.MaxNits, m.MinNits))
	}
	if m.HasLevels() {
		writeChunk(w, "cLLI", withNits(nil, m.MaxCLL, m.MaxFALL))
	}
}
