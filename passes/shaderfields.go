package passes

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// A shaderField is a push constant of a user's shader.
type shaderField struct {
	spirv.Field
	name     string // in lower case
	count    int    // of its numbers
	supplied bool   // unless it is given
}

func (c *ShaderCode) reflectFields() error {
	for _, field := range c.source.Module.Push {
		f := shaderField{Field: field, name: strings.ToLower(field.Name), count: field.Count + field.Columns*field.Rows}
		if f.count == 0 {
			return fmt.Errorf("the push constant %q must be a float, int or uint, a vector of them, or a matrix", f.Name)
		} else if f.name == "file" || slices.ContainsFunc(c.fields, func(other shaderField) bool { return other.name == f.name }) {
			return fmt.Errorf("the push constant %q needs another name, since a chain could not tell it apart", f.Name)
		}
		f.supplied = f.name == "time" || f.name == "frame" || f.name == "size" && f.Count == 2 || f.name == "remembered" && c.remembers
		if f.name != "" {
			c.fields = append(c.fields, f)
		}
	}
	return nil
}

func (e *Shader) declareFields(d *Declaration) {
	known := 0
	d.Warn(e.Code.source.Warnings...)
	for _, f := range e.Code.fields {
		keys := d.trackOf(f.name)
		if d.key == f.name {
			e.assign(d, f)
		} else if keys != nil {
			now := keys.at(d.moment)
			for i := 0; i < now.count && f.Type != spirv.Float; i++ {
				now.all[i] = float64(now.whole(i))
			}
			e.Values = maps.Clone(e.Values) // the map is every frame's
			e.Values[f.name] = slices.Clone(now.all[:now.count])
		}
		values, set := e.Values[f.name]
		if known += int(flag(set)); set && !f.takes(values) && d.err == nil {
			d.err = invalidf("shader: %s takes %s", f.name, f.expects())
		}
		if d.found != nil {
			p := f.describe(e.Code.source.Defaults[f.Name], values)
			if keys != nil {
				p.Value = keys.text
			}
			d.found.Params = append(d.found.Params, p)
		}
	}
	d.Require(known == len(e.Values), "a value names no push constant; names are in lower case")
}

func (e *Shader) assign(d *Declaration, f shaderField) {
	if d.assigned = true; e.Values == nil {
		e.Values = map[string][]float64{}
	}
	switch {
	case d.clears:
		delete(e.Values, f.name)
	case strings.Contains(d.text, "@"):
		d.parseTrack(f.name, func(text string) numbers {
			values := f.parse(text)
			if e.Values[f.name] = values; !f.takes(values) {
				d.err = invalidf("shader: %s takes %s", f.name, f.expects())
			} else if len(values) == 1 && f.Rows == 0 {
				values = slices.Repeat(values, f.count)
			}
			return numbersOf(values...)
		})
	default:
		e.Values[f.name] = f.parse(d.text)
	}
}

// parse gives NaN for what is no number.
func (f shaderField) parse(text string) (values []float64) {
	if c, ok := parseColor(text); ok && f.Count >= 3 {
		for _, v := range c[:f.Count] {
			values = append(values, float64(v))
		}
	} else if on, err := strconv.ParseBool(text); err == nil {
		values = []float64{flag(on)}
	} else {
		for part := range strings.SplitSeq(text, "/") {
			v, ok := parseNumber(part)
			if !ok {
				v = math.NaN()
			}
			values = append(values, v)
		}
	}
	return values
}

func (f shaderField) bounds() (low, high float64) {
	switch f.Type {
	case spirv.Int:
		return math.MinInt32, math.MaxInt32
	case spirv.Uint:
		return 0, math.MaxUint32
	default:
		return -math.MaxFloat32, math.MaxFloat32
	}
}

// takes reports whether the values suit the field. One value fills a whole vector, or a matrix's diagonal.
func (f shaderField) takes(values []float64) bool {
	low, high := f.bounds()
	wrong := func(v float64) bool { return !(v >= low && v <= high) || f.Type != spirv.Float && v != math.Trunc(v) }
	return (len(values) == f.count || len(values) == 1) && !slices.ContainsFunc(values, wrong)
}

func (f shaderField) expects() string {
	kind := [...]string{spirv.Float: "number", spirv.Int: "whole number", spirv.Uint: "whole number from 0"}[f.Type]
	if f.Count == 1 {
		return "a " + kind
	}
	return fmt.Sprintf("%d values parted by /, each a %s", f.count, kind)
}

func (f shaderField) describe(defaults, values []float64) Param {
	join := func(values []float64) string {
		parts := make([]string, len(values))
		for i, v := range values {
			parts[i] = numberType.format(v)
		}
		return strings.Join(parts, "/")
	}
	p := Param{Name: f.name, Kind: Numbers, Default: cmp.Or(join(defaults), "0"), Value: join(values), Help: "a push constant"}
	if p.Min, p.Max = f.bounds(); f.Count == 1 {
		p.Kind = [...]Kind{spirv.Float: Number, spirv.Int: Integer, spirv.Uint: Integer}[f.Type]
	}
	if f.supplied {
		p.Default = "supplied"
	}
	return p
}

// set gives a field its value, or else what is supplied, or else its default.
func (e Shader) set(g *compute.Graph, n compute.Node, f shaderField, size image.Point, remembered bool) {
	var all [16]float64
	values, given := e.Values[f.name]
	switch {
	case given:
	case !f.supplied:
		values = e.Code.source.Defaults[f.Name]
	case f.name == "time":
		all[0] = g.Clock().Seconds
	case f.name == "frame":
		all[0] = float64(g.Clock().Frame)
	case f.name == "size":
		all[0], all[1] = float64(size.X), float64(size.Y)
	default:
		all[0] = flag(remembered)
	}
	for i := 0; i < f.count && len(values) > 0; i++ {
		if len(values) > 1 || f.Rows == 0 || i/f.Rows == i%f.Rows {
			all[i] = values[min(i, len(values)-1)]
		}
	}
	if f.Type != spirv.Float {
		for i, v := range all {
			all[i] = math.Trunc(v)
		}
	}
	n.Set(f.Name, all[:f.count]...)
}
