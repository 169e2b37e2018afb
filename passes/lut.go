package passes

import "github.com/vkfx/vkfx/compute"

// LUT grades the picture with a look-up table. It works on encoded values.
type LUT struct {
	Cube     *Cube        // from [ReadCube]
	Strength Opt[float64] // 0..1, default 1
}

// Declare implements [Declared].
func (e *LUT) Declare(d *Declaration) {
	d.Effect("lut", "Grades with a .cube look-up table: 1D, 3D, or a shaper and 3D.", "lut=warm.cube:strength=0.8")
	File(d, &e.Cube, ReadCube, "a .cube file, in Adobe's or Resolve's dialect")
	d.Number(&e.Strength, "strength", 1, 0, 1, "the graded picture's share")
}

// Add implements [Effect].
func (e LUT) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) || e.Strength.value == 0 && g.Optimized() {
		return img
	}
	curves, cube, operation := e.Cube.curves, e.Cube.cube, "ops/shapedcube"
	if curves.size == 0 {
		operation = "ops/cube"
	} else if cube.size == 0 {
		operation = "ops/curves"
	}
	n := builtin(g, "lut", operation).ReadBuffer("Table", g.Table(e.Cube.table)).Set("strength", e.Strength.value)
	curves.set(n, "curveSize", "curveScale", "curveBias")
	cube.set(n, "cubeSize", "cubeScale", "cubeBias")
	return n.Map(g.Straight(img, compute.Encoded), compute.KeepsAlpha)
}

// set gives a node the map from a colour to the part's entries.
func (p cubePart) set(n compute.Node, sizeName, scaleName, biasName string) {
	var scale, bias [3]float32
	for c := range 3 {
		scale[c] = float32(p.size-1) / (p.high[c] - p.low[c])
		bias[c] = -p.low[c] * scale[c]
	}
	n.Set(sizeName, float64(p.size))
	setVector(n, scaleName, scale[:])
	setVector(n, biasName, bias[:])
}
