package compute

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/pixel"
)

// PrimariesMatrix converts linear RGB from one set of primaries to another, white to white. With
// [Image.Primaries], an effect can wrap a matrix of its own so that it suits any picture.
func PrimariesMatrix(from, to Primaries) mgl64.Mat3 { return pixel.Conversion(from, to) }

// AdaptationMatrix is Bradford's chromatic adaptation between two colour temperatures, for linear Rec. 709.
func AdaptationMatrix(fromKelvin, toKelvin float64) mgl64.Mat3 {
	return pixel.Relighting(fromKelvin, toKelvin)
}
