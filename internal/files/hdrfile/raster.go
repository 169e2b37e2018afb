package hdrfile

import (
	"encoding/binary"

	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
)

type (
	// Raster is an image in memory.
	Raster = raster.Raster
	// Samples is the layout of one pixel.
	Samples = raster.Samples
)

// The layouts of a Raster.
const (
	RGBAHalf  = raster.RGBAHalf
	RGBAFloat = raster.RGBAFloat
	GrayFloat = raster.GrayFloat
)

var le = binary.LittleEndian
