package png

import (
	"math"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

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
