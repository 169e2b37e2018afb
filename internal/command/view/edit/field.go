package edit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/passes"
)

const fileParam, defineParam = "file", "define"

// A Field is what one key press changes: a parameter, or one number of a vector or
// a colour.
type Field struct {
	Label, Value, Help string

	param   passes.Param
	part    int
	isCurve bool
}

// Param is the parameter that the field is, or is a part of.
func (f Field) Param() passes.Param { return f.param }

// Text is the whole parameter as chain text. It is empty for a default that follows a rule.
func (f Field) Text() string {
	if f.param.Numbers() == nil {
		return f.param.Value
	}
	return cmp.Or(f.param.Value, f.param.Default)
}

func (f Field) keyframesError() error {
	return fmt.Errorf("%s has keyframes: type them, or reset it to change it by hand", f.Label)
}

// Selected returns the selected field, if there is any.
func (s Stack) Selected() (f Field, ok bool) {
	if fields := s.Fields(); len(fields) > 0 {
		return fields[s.Field], true
	}
	return f, false
}

// Fields returns those of the selected item. Files and names come last.
func (s Stack) Fields() (fields []Field) {
	if len(s.Items) == 0 {
		return nil
	}
	var names []Field
	for _, p := range s.Items[s.At].info().Params {
		f := Field{Label: p.Name, Value: cmp.Or(p.Value, p.Default), Help: p.Help, param: p}
		f.isCurve = p.Kind == passes.Numbers && passes.IsCurve(s.Items[s.At].Effect, p.Name)
		if p.Kind != passes.Text {
			fields = append(fields, f.parts()...)
		} else if p.Name != defineParam {
			names = append(names, f)
		}
	}
	return append(fields, names...)
}

// parts splits a vector or a colour into a field for each number.
func (f Field) parts() (fields []Field) {
	parts := numbers(f.param, f.Value)
	if len(parts) < 2 || f.isCurve {
		return []Field{f}
	}
	letters := "rgba"
	if f.param.Kind == passes.Numbers {
		letters = "xyzw"
	}
	for i, v := range parts {
		label := strconv.Itoa(i + 1)
		if len(parts) <= len(letters) {
			label = letters[i : i+1]
		}
		fields = append(fields, Field{Label: f.Label + "." + label, Value: format(v), Help: f.Help, param: f.param, part: i})
	}
	return fields
}

// numbers reads a value, with a colour's channels from 0 to 255. It returns none
// for a derived default or a name.
func numbers(p passes.Param, text string) []float64 {
	p.Value = text
	parts := p.Numbers()
	for i := 0; p.Kind == passes.Colour && i < len(parts); i++ {
		parts[i] = math.Round(255 * parts[i])
	}
	return parts
}

func format(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// Adjust moves the selected field a step up, or with -1 down, within its range.
func (s Stack) Adjust(by int, fine bool) (Stack, error) {
	if f, _ := s.Selected(); f.isCurve && fine {
		return s.bend(f, 0.002*float64(by))
	} else if f.isCurve {
		return s.bend(f, 0.02*float64(by))
	}
	return s.update(func(p passes.Param, part int, v float64) float64 {
		if p.Kind == passes.Choice {
			return float64(wrap(int(v)+by, len(p.Choices)))
		}
		return stepped(p, part, v, float64(by), fine)
	})
}

// update replaces the selected field's number with a function of it.
func (s Stack) update(next func(p passes.Param, part int, v float64) float64) (Stack, error) {
	f, ok := s.Selected()
	if !ok || f.isCurve || f.param.Kind == passes.Text {
		return s, nil
	}
	p, parts := f.param, numbers(f.param, cmp.Or(f.param.Value, f.param.Default))
	switch {
	case strings.Contains(f.Value, "@"):
		return s, f.keyframesError()
	case parts == nil:
		return s.start(p)
	}
	last := parts[f.part]
	parts[f.part] = next(p, f.part, last)
	updated, err := s.Set(p.Name, join(p, parts))
	if err != nil && p.Kind == passes.Numbers && p.Max > 1 {
		// Its numbers may be pixels.
		p.Kind = passes.Integer
		parts[f.part] = next(p, f.part, last)
		return s.Set(p.Name, join(p, parts))
	}
	return updated, err
}

// start gives a typical value to a parameter whose default is derived, such as a radius or a rectangle.
func (s Stack) start(p passes.Param) (started Stack, err error) {
	texts := []string{"0"}
	if p.Kind == passes.Numbers {
		texts = []string{"0/0/100/100", "100/100", "0"}
	} else if p.Min >= 0 && p.Max <= math.MaxUint16 {
		texts[0] = format(math.Ceil(p.Max / 64))
	}
	for _, text := range texts {
		if started, err = s.Set(p.Name, text); err == nil {
			break
		}
	}
	return started, err
}

func join(p passes.Param, parts []float64) string {
	if p.Kind == passes.Choice {
		return p.Choices[int(parts[0])]
	}
	texts := make([]string, len(parts))
	for i, v := range parts {
		texts[i] = format(v)
		if p.Kind == passes.Colour {
			texts[i] = fmt.Sprintf("%02x", int(v))
		}
	}
	if p.Kind == passes.Colour {
		return "#" + strings.Join(texts, "")
	}
	return strings.Join(texts, "/")
}

// stepped moves v by a round number near a tenth of it, or of its default if that
// is larger, since ranges such as 0..65504 say nothing of useful values.
func stepped(p passes.Param, part int, v, by float64, fine bool) float64 {
	// Looking a little ahead makes the steps down retrace those up.
	step := roundDown(max(math.Abs(v*(1+math.Copysign(1e-6, by*v))), typicalValue(p, part)*(1+1e-6)) / 10)
	if p.Kind == passes.Colour {
		step, p.Max = 15, 255
	}
	if fine {
		step /= 10
	}
	if p.Kind == passes.Integer || p.Kind == passes.Colour {
		step = max(math.Floor(step), 1)
	}
	return min(max(math.Round((v+by*step)*1e9)/1e9, p.Min), p.Max)
}

// typicalValue is the size of a number's likely values.
func typicalValue(p passes.Param, part int) float64 {
	if defaults := numbers(p, p.Default); part < len(defaults) && defaults[part] != 0 {
		return math.Abs(defaults[part])
	}
	return min((p.Max-p.Min)/2, 1)
}

// roundDown returns the largest of 1, 2 and 5 times a power of ten that is at most v.
func roundDown(v float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(v))))
	for _, factor := range []float64{5, 2} {
		if v >= factor*power {
			return factor * power
		}
	}
	return power
}

// Reset gives the selected field's parameter its default.
func (s Stack) Reset() (Stack, error) {
	if f, ok := s.Selected(); ok {
		return s.Set(f.param.Name, "")
	}
	return s, nil
}

// Set gives a parameter of the selected item a value in chain text, or with none its default.
func (s Stack) Set(name, value string) (Stack, error) {
	if len(s.Items) == 0 {
		return s, nil
	}
	e, err := passes.With(s.Items[s.At].Effect, name, value)
	if err != nil {
		return s, err
	}
	s = s.change(func(it *Item) { it.Effect = e })
	// Keyframes make one field of a vector's several.
	fields, isOwn := s.Fields(), func(f Field) bool { return f.param.Name == name }
	if s.Field >= len(fields) || !isOwn(fields[s.Field]) {
		s.Field = max(slices.IndexFunc(fields, isOwn), 0)
	}
	return s, nil
}

// effectText writes an effect with other values. An empty one is left out.
func effectText(info passes.Info, valueOf func(passes.Param) string) string {
	info.Params = slices.Clone(info.Params)
	for i, p := range info.Params {
		info.Params[i].Value = valueOf(p)
	}
	return info.Text()
}
