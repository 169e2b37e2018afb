package passes

import (
	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// LUT grades the picture with a look-up table. It works on encoded values.
type LUT struct {
	Cube     *Cube        // from [ReadCube]
	Strength Opt[float64] // 0..1, default 1
}

func (e *LUT) declare(d *declaration) {
	d.effect("lut", "Grades with a .cube look-up table: 1D, 3D, or a shaper and 3D.", "lut=warm.cube:strength=0.8")
	file(d, &e.Cube, ReadCube, "a .cube file, in Adobe's or Resolve's dialect")
	d.number(&e.Strength, "strength", 1, 0, 1, "the graded picture's share")
}

// Add implements [Effect].
func (e LUT) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) || e.Strength.value == 0 && g.Optimized() {
		return img
	}
	p := compute.Pixel{Name: "lut", Op: spirv.OpShapedCube, Table: e.Cube.table}
	if e.Cube.curves.size == 0 {
		p.Op = spirv.OpCube
	} else if e.Cube.cube.size == 0 {
		p.Op = spirv.OpCurves
	}
	for i, part := range [...]cubePart{e.Cube.curves, e.Cube.cube} {
		k := p.Args[8*i:]
		for c := range 3 {
			k[c] = float32(part.size-1) / (part.high[c] - part.low[c])
			k[4+c] = -part.low[c] * k[c]
		}
		k[3] = float32(part.size)
	}
	p.Args[7] = float32(e.Strength.value)
	return g.Map(g.Straight(img, compute.Encoded), p)
}
