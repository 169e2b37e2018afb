package passes

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/shaderformat"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// A shaderField is a parameter of a user's shader.
type shaderField struct {
	spirv.Field
	parameter      // its row, with the name in lower case
	supplied  bool // whether vkfx gives it a value, unless the user does
	sizes     bool // whether it is one of the sizeParams

	constant   *spv.Specialization // if it is one
	sizesGroup bool                // whether that gives a side of the workgroup
}

// length is how many numbers the field holds.
func (f *shaderField) length() int { return f.Count + f.Columns*f.Rows }

func (c *ShaderCode) field(name string) *shaderField {
	for i := range c.fields {
		if c.fields[i].name == name {
			return &c.fields[i]
		}
	}
	return nil
}

func (c *ShaderCode) reflectFields() error {
	parameters := &spv.Of(c.source.Module).Parameters
	if parameters.Err != nil {
		return parameters.Err
	}
	for i, field := range c.source.Module.Push {
		name := strings.ToLower(field.Name)
		f := shaderField{Field: field}
		f.parameter = parameter{name: name, help: "a uniform", def: valueOf(c.source.Defaults[field.Name]...)}
		f.low, f.high = parameters.Fields[i].Range()
		f.supplied = name == "time" || name == "frame" || name == "size" && f.Count == 2 ||
			name == "remembered" && c.remembers || name == "plane" && c.takesPlanes
		switch {
		case f.length() == 0:
			return fmt.Errorf("the uniform %q must be a float, int or uint, a vector of them, or a matrix", f.Name)
		case name == fileParam || name == defineParam || c.field(name) != nil:
			return fmt.Errorf("the uniform %q needs another name, since a chain could not tell it apart", f.Name)
		case name != "":
			c.addField(f)
		}
	}
	return nil
}

// addField completes a field's row, and appends the field.
func (c *ShaderCode) addField(f shaderField) {
	f.valueType = &valueType{
		kind: Numbers, expects: f.describeType(), count: f.Count,
		round: unrounded, parse: f.parseText, format: formatFloat64s, valid: f.takes,
	}
	if f.Type != spirv.Float {
		f.round = toWhole
	}
	if f.choices != nil {
		f.kind = Choice
	} else if f.Count == 1 {
		f.kind = [...]Kind{spirv.Float: Number, spirv.Int: Integer, spirv.Uint: Integer}[f.Type]
	}
	switch {
	case f.supplied:
		f.defaultRule = "supplied"
	case f.sizes && f.Type == spirv.Int:
		f.defaultRule = "keeps the aspect"
	case f.def.count == 0:
		f.defaultRule = "0"
	}
	c.fields = append(c.fields, f)
}

// declareFields is field.declare for parameters that are in a map.
func (e *Shader) declareFields(d *Declaration) {
	known := 0
	for i := range e.Code.fields {
		p := e.Code.fields[i].parameter
		if change := d.editOf(p.name); change != nil {
			e.store(change)
		}
		if numbers, set := e.Values[p.name]; set {
			p.value, p.set = valueOf(numbers...), true
			known++
		}
		d.add(p, p.choices)
	}
	d.Require(known == len(e.Values), "a value names no parameter; names are in lower case")
}

func (e *Shader) store(change *edit) {
	if e.Values == nil {
		e.Values = map[string][]float64{}
	}
	e.Values[change.name] = append(e.Values[change.name][:0], change.value.numbers()...)
	if !change.set {
		delete(e.Values, change.name)
	}
}

// cloneValues gives a copy of a Shader its own map and slices, since edits are stored in place.
func (e *Shader) cloneValues() {
	e.Values = maps.Clone(e.Values)
	for name, numbers := range e.Values {
		e.Values[name] = slices.Clone(numbers)
	}
}

// copyFrom makes e a copy of another Shader, in its own memory.
func (e *Shader) copyFrom(other Effect) {
	own, from := e.Values, other.(*Shader)
	if own == nil {
		own = map[string][]float64{}
	}
	maps.DeleteFunc(own, func(name string, _ []float64) bool { return from.Values[name] == nil })
	for name, numbers := range from.Values {
		own[name] = append(own[name][:0], numbers...)
	}
	*e = *from
	e.Values = own
}

func (f *shaderField) parseText(text string) (value, bool) {
	if c, ok := parseColor(text); ok && f.Count >= 3 {
		return valueOf(c.all[:f.Count]...), true
	}
	if on, ok := parseBool(text); ok {
		return on, true
	}
	return parseNumbers(text)
}

// takes reports whether a value suits the field. One number fills a whole vector, or a matrix's diagonal.
func (f *shaderField) takes(v value) bool {
	wrong := func(n float64) bool {
		return !(n >= f.low && n <= f.high) || (f.Type != spirv.Float || f.choices != nil) && n != math.Trunc(n)
	}
	return (v.count == f.length() || v.count == 1) && !slices.ContainsFunc(v.numbers(), wrong)
}

func (f *shaderField) describeType() string {
	kind := [...]string{spirv.Float: "number", spirv.Int: "whole number", spirv.Uint: "whole number from 0"}[f.Type]
	if scalar := shaderformat.Scalars[f.Type]; f.low != scalar.Min || f.high != scalar.Max {
		kind = fmt.Sprintf("%s from %.7g to %.7g", strings.TrimSuffix(kind, " from 0"), f.low, f.high)
	}
	if f.Count == 1 {
		return "a " + kind
	}
	return fmt.Sprintf("%d values separated by /, each a %s", f.length(), kind)
}

// set gives a field its value, or else what is supplied, or else its default.
func (e Shader) set(r shaderRun, f *shaderField, remembered bool) {
	g, n, size := r.g, r.node, r.sizeOf(r.target)
	var all [16]float64
	values, given := e.Values[f.name]
	if f.constant != nil {
		r.specialize(f)
		return
	}
	switch {
	case given:
	case !f.supplied:
		values = f.def.numbers()
	case f.name == "time":
		all[0] = g.Clock().Seconds
	case f.name == "frame":
		all[0] = float64(g.Clock().Frame)
	case f.name == "size":
		all[0], all[1] = float64(size.X), float64(size.Y)
	case f.name == "plane":
		all[0] = float64(r.plane)
	default:
		all[0] = oneIf(remembered)
	}
	for i := 0; i < f.length() && len(values) > 0; i++ {
		if len(values) > 1 || f.Rows == 0 || i/f.Rows == i%f.Rows {
			all[i] = values[min(i, len(values)-1)]
		}
	}
	if f.Type != spirv.Float {
		for i, v := range all {
			all[i] = math.Trunc(v)
		}
	}
	n.Set(f.Name, all[:f.length()]...)
}
