package conform

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/vkfx/vkfx/internal/command/reference"
)

// luts are the .cube files that a trial's chain may name. They exist only while it is parsed.
var luts = map[string]reference.LUT{
	"1d.cube":     {Shaper: gammaCurves(0.1, 0.9)},
	"3d.cube":     {Cube: roughCube()},
	"shaped.cube": {Shaper: gammaCurves(0, 2), Cube: roughCube()},
}

// gammaCurves differ in each channel.
func gammaCurves(low, high float64) reference.Table {
	t := reference.Table{Size: 6, Low: low, High: high}
	for i := range t.Size {
		x := float64(i) / float64(t.Size-1)
		t.Entries = append(t.Entries, reference.Pixel{math.Pow(x, 0.6), math.Pow(x, 0.8), math.Pow(x, 1.5)})
	}
	return t
}

// roughCube is random, so that trilinear interpolation or a wrong tetrahedron would be many steps off.
func roughCube() reference.Table {
	t, random := reference.Table{Size: 4, High: 1}, rand.New(rand.NewPCG(1, 1))
	for range t.Size * t.Size * t.Size {
		t.Entries = append(t.Entries, reference.Pixel{random.Float64(), random.Float64(), random.Float64()})
	}
	return t
}

// cubeFile is in Resolve's dialect.
func cubeFile(lut reference.LUT) []byte {
	var header, entries []byte
	for i, t := range []reference.Table{lut.Shaper, lut.Cube} {
		if t.Size > 0 {
			header = fmt.Appendf(header, "LUT_%dD_SIZE %d\nLUT_%[1]dD_INPUT_RANGE %[3]g %g\n", 2*i+1, t.Size, t.Low, t.High)
		}
		for _, p := range t.Entries {
			entries = fmt.Appendln(entries, p[0], p[1], p[2])
		}
	}
	return append(header, entries...)
}
