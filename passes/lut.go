package passes

import "github.com/vkfx/vkfx/compute"

// LUT grades the picture with a look-up table.
type LUT struct {
	Cube     *Cube        // from [ReadCube]
	Strength Opt[float64] // 0..1, default 1
	In, Out  LUTValues    // what the table takes and gives, which its file cannot say
}

// LUTValues is a form of colour that a [LUT]'s table takes or gives.
type LUTValues uint8

// The forms.
const (
	EncodedValues LUTValues = iota // by the picture's transfer
	LinearValues                   // in proportion to light
)

var (
	lutValues = []string{EncodedValues: "encoded", LinearValues: "linear"}
	lutSpaces = []compute.Space{EncodedValues: compute.Encoded, LinearValues: compute.Linear}
)

// Declare implements [Declared].
func (e *LUT) Declare(d *Declaration) {
	d.Effect("lut", "Grades with a .cube look-up table: 1D, 3D, or a shaper and 3D.", "lut=warm.cube:strength=0.8")
	FileFS(d, &e.Cube, ReadCubeFS, "a .cube file, in Adobe's or Resolve's dialect")
	d.Number(&e.Strength, "strength", 1, 0, 1, "the graded picture's share")
	Choose(d, &e.In, "in", lutValues, "the values that the table is given")
	Choose(d, &e.Out, "out", lutValues, "the values that it gives")
}

// Add implements [Effect].
func (e LUT) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Strength.Value() == 0 && !staysOn(g, img) {
		return g.Unchanged("lut", img)
	}
	curves, cube, shader := e.Cube.curves, e.Cube.cube, "lut/shaper3d"
	if curves.size == 0 {
		shader = "lut/3d"
	} else if cube.size == 0 {
		shader = "lut/1d"
	}
	n := builtin(g, "lut", shader).ReadBuffer("Table", g.Table(e.Cube.table))
	curves.set(n, "curveSize", "curveScale", "curveBias")
	cube.set(n, "cubeSize", "cubeScale", "cubeBias")
	in := g.Straight(img, lutSpaces[e.In])
	if e.In == e.Out {
		return n.Set("strength", e.Strength.Value()).Map(in, compute.KeepsAlpha)
	}
	graded := n.Set("strength", 1).Map(in, compute.KeepsAlpha).As(lutSpaces[e.Out])
	if e.Strength.Value() == 1 && !g.AnyValues() {
		return graded
	}
	return mixNode(g, "lut.mix", g.Premultiplied(img, lutSpaces[e.Out]), 1-e.Strength.Value()).
		Map(g.Premultiplied(graded, lutSpaces[e.Out]), compute.KeepsAlpha)
}

// set gives a node the map from a colour to the part's entries.
func (p cubePart) set(n compute.Node, sizeName, scaleName, biasName string) {
	var scale, bias [3]float32
	for c := range 3 {
		scale[c] = float32(p.size-1) / (p.high[c] - p.low[c])
		bias[c] = -p.low[c] * scale[c]
	}
	n.Set(sizeName, float64(p.size))
	setVec3(n, scaleName, scale)
	setVec3(n, biasName, bias)
}
