package heif

import (
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// mastering reads the primary picture's mdcv and clli boxes. What it lacks is zero.
func (f items) mastering() (m metadata.Mastering) {
	display, levels := f.property(f.primary(), "mdcv"), f.property(f.primary(), "clli")
	chromaticity := func() (xy [2]float32) {
		for i := range xy {
			xy[i] = float32(display.number(2)) / metadata.PerChromaticity
		}
		return xy
	}
	m.Display = pixel.Primaries{Green: chromaticity(), Blue: chromaticity(), Red: chromaticity(), White: chromaticity()}
	m.MaxNits = float64(display.number(4)) / metadata.PerNit
	m.MinNits = float64(display.number(4)) / metadata.PerNit
	m.MaxCLL = float64(levels.number(2))
	m.MaxFALL = float64(levels.number(2))
	return m
}
