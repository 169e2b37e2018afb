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

// A shaderField is a parameter of a user's shader.
type shaderField struct {
	spirv.Field
	name     string // in lower case
	count    int    // of its numbers
	supplied bool   // unless it is given
	sizes    bool   // whether it is one of the sizeParams

	low, high float64
	defaults  []float64
	choices   []string // name its values from 0 up
	help      string
}

func (c *ShaderCode) field(name string) *shaderField {
	for i := range c.fields {
		if c.fields[i].name == name {
			return &c.fields[i]
		}
	}
	return nil
}

func (c *ShaderCode) reflectFields() error {
	for _, field := range c.source.Module.Push {
		f := shaderField{Field: field, name: strings.ToLower(field.Name), count: field.Count + field.Columns*field.Rows}
		f.low, f.high = boundsOf(f.Type)
		f.defaults, f.help = c.source.Defaults[f.Name], "a push constant"
		if f.count == 0 {
			return fmt.Errorf("the push constant %q must be a float, int or uint, a vector of them, or a matrix", f.Name)
		} else if f.name == "file" || c.field(f.name) != nil {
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
		switch {
		case d.key == f.name:
			e.assign(d, f)
		case d.adjusts(f.name):
			e.adjust(d, f)
		case keys != nil:
			now := keys.at(d.moment)
			for i := 0; i < now.count && f.Type != spirv.Float; i++ {
				now.all[i] = float64(now.whole(i))
			}
			e.Values = maps.Clone(e.Values) // the map is every frame's
			e.Values[f.name] = slices.Clone(now.all[:now.count])
		}
		values, set := e.Values[f.name]
		known += int(flag(set))
		if set && !f.takes(values) && d.err == nil {
			d.err = invalidf("shader: %s takes %s", f.name, f.expects())
		}
		if d.found != nil {
			p := f.describe(values)
			if keys != nil {
				p.Value = keys.text
			}
			d.found.Params = append(d.found.Params, p)
		}
	}
	d.Require(known == len(e.Values), "a value names no push constant; names are in lower case")
}

func (e *Shader) assign(d *Declaration, f shaderField) {
	d.assigned = true
	if e.Values == nil {
		e.Values = map[string][]float64{}
	}
	switch {
	case d.clears:
		delete(e.Values, f.name)
	case strings.Contains(d.text, "@"):
		d.parseTrack(f.name, func(text string) numbers {
			values := f.parse(text)
			e.Values[f.name] = values
			if !f.takes(values) {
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

func (e *Shader) adjust(d *Declaration, f shaderField) {
	if !f.takes(d.adjusting.given) {
		d.adjusting.refusal = invalidf("shader: %s takes %s", f.name, f.expects())
		return
	}
	if e.Values == nil {
		e.Values = map[string][]float64{}
	}
	e.Values[f.name] = append(e.Values[f.name][:0], d.adjusting.given...)
}

// parse gives NaN for what is no number.
func (f shaderField) parse(text string) (values []float64) {
	if at := slices.IndexFunc(f.choices, func(choice string) bool { return strings.EqualFold(choice, text) }); at >= 0 {
		values = []float64{float64(at)}
	} else if c, ok := parseColor(text); ok && f.Count >= 3 {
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

func boundsOf(t spirv.Scalar) (low, high float64) {
	switch t {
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
	wrong := func(v float64) bool {
		return !(v >= f.low && v <= f.high) || (f.Type != spirv.Float || f.choices != nil) && v != math.Trunc(v)
	}
	return (len(values) == f.count || len(values) == 1) && !slices.ContainsFunc(values, wrong)
}

func (f shaderField) expects() string {
	kind := [...]string{spirv.Float: "number", spirv.Int: "whole number", spirv.Uint: "whole number from 0"}[f.Type]
	switch low, high := boundsOf(f.Type); {
	case f.choices != nil:
		return "one of " + strings.Join(f.choices, ", ")
	case f.low != low || f.high != high:
		return fmt.Sprintf("a %s from %.7g to %.7g", strings.TrimSuffix(kind, " from 0"), f.low, f.high)
	case f.Count == 1:
		return "a " + kind
	}
	return fmt.Sprintf("%d values parted by /, each a %s", f.count, kind)
}

func (f shaderField) describe(values []float64) Param {
	join := func(values []float64) string {
		parts := make([]string, len(values))
		for i, v := range values {
			parts[i] = numberType.format(v)
			if f.choices != nil && f.takes(values) {
				parts[i] = f.choices[int(v)]
			}
		}
		return strings.Join(parts, "/")
	}
	p := Param{Name: f.name, Kind: Numbers, Default: cmp.Or(join(f.defaults), "0"), Value: join(values), Min: f.low, Max: f.high, Help: f.help}
	if f.choices != nil {
		p.Kind, p.Choices = Choice, slices.Clone(f.choices)
	} else if f.Count == 1 {
		p.Kind = [...]Kind{spirv.Float: Number, spirv.Int: Integer, spirv.Uint: Integer}[f.Type]
	}
	if f.supplied {
		p.Default = "supplied"
	} else if f.sizes && f.Type == spirv.Int {
		p.Default = "keeps the aspect"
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
		values = f.defaults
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
