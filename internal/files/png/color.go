package png

import (
	"encoding/binary"
	"math"

	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// ColorChunks are those that describe colour by numbers.
type ColorChunks struct {
	Codes          metadata.Color // cICP
	SRGB           bool
	Gamma          uint32
	Chromaticities pixel.Primaries
	Mastering      metadata.Mastering // mDCV and cLLI
}

// perChromaticity is the unit of cHRM.
const perChromaticity = 100000

// coordinates are in the order of cHRM.
func coordinates(p *pixel.Primaries) [8]*float32 {
	return [...]*float32{&p.White[0], &p.White[1], &p.Red[0], &p.Red[1], &p.Green[0], &p.Green[1], &p.Blue[0], &p.Blue[1]}
}

func (f *ColorChunks) read(name string, data []byte) {
	be := binary.BigEndian
	nits := func(at int) float64 { return float64(be.Uint32(data[at:])) / metadata.PerNit }
	xy := func(at int) [2]float32 {
		return [2]float32{float32(be.Uint16(data[at:])) / metadata.PerChromaticity, float32(be.Uint16(data[at+2:])) / metadata.PerChromaticity}
	}
	switch m := &f.Mastering; {
	case name == "cICP" && len(data) == 4:
		f.Codes = metadata.Color{Primaries: data[0], Transfer: data[1], VideoRange: data[3] == 0}
	case name == "sRGB":
		f.SRGB = true
	case name == "gAMA" && len(data) == 4:
		f.Gamma = be.Uint32(data)
	case name == "cHRM" && len(data) == 32:
		for i, coordinate := range coordinates(&f.Chromaticities) {
			*coordinate = float32(be.Uint32(data[4*i:])) / perChromaticity
		}
	case name == "mDCV" && len(data) == 24:
		m.Display, m.MaxNits, m.MinNits = pixel.Primaries{Red: xy(0), Green: xy(4), Blue: xy(8), White: xy(12)}, nits(16), nits(20)
	case name == "cLLI" && len(data) == 8:
		m.MaxCLL, m.MaxFALL = nits(0), nits(4)
	}
}

func (c *chunkWriter) color(color metadata.Color, m metadata.Mastering) {
	be := binary.BigEndian
	withNits := func(data []byte, a, b float64) []byte {
		return be.AppendUint32(be.AppendUint32(data, uint32(math.Round(a*metadata.PerNit))), uint32(math.Round(b*metadata.PerNit)))
	}
	if color.Gamma != 0 {
		c.chunk("gAMA", be.AppendUint32(nil, color.Gamma))
	}
	switch {
	case color.Chromaticities != pixel.Primaries{}:
		var data []byte
		for _, coordinate := range coordinates(&color.Chromaticities) {
			data = be.AppendUint32(data, uint32(math.Round(float64(*coordinate)*perChromaticity)))
		}
		c.chunk("cHRM", data)
	case color.Gamma != 0:
	case color.VideoRange:
		c.chunk("cICP", []byte{color.Primaries, color.Transfer, 0, 0})
	case color != metadata.Color{}:
		c.chunk("cICP", []byte{color.Primaries, color.Transfer, 0, 1})
	}
	if m.HasDisplay() {
		var data []byte
		for _, xy := range m.Chromaticities() {
			data = be.AppendUint16(be.AppendUint16(data, xy[0]), xy[1])
		}
		c.chunk("mDCV", withNits(data, m.MaxNits, m.MinNits))
	}
	if m.HasLevels() {
		c.chunk("cLLI", withNits(nil, m.MaxCLL, m.MaxFALL))
	}
}
