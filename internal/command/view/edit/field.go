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

const fileParam = "file"

// A Field is what one key press changes: a parameter, or one number of a vector or
// a colour.
type Field struct {
	Label, Value, Help string

	param passes.Param
	part  int
}

// Fields returns those of the selected item.
func (s Stack) Fields() (fields []Field) {
	if len(s.Items) == 0 {
		return nil
	}
	for _, p := range s.Items[s.At].info().Params {
		if p.Kind == passes.Text {
			continue
		}
		text := cmp.Or(p.Value, p.Default)
		parts := numbers(p, text)
		if len(parts) < 2 {
			fields = append(fields, Field{p.Name, text, p.Help, p, 0})
			continue
		}
		letters := "rgba"
		if p.Kind == passes.Numbers {
			letters = "xyzw"
		}
		for i, v := range parts {
			label := strconv.Itoa(i + 1)
			if len(parts) <= len(letters) {
				label = letters[i : i+1]
			}
			fields = append(fields, Field{p.Name + "." + label, format(v), p.Help, p, i})
		}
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
	return s.update(func(p passes.Param, part int, v float64) float64 {
		if p.Kind == passes.Choice {
			return float64(wrap(int(v)+by, len(p.Choices)))
		}
		return stepped(p, part, v, float64(by), fine)
	})
}

// update replaces the selected field's number with a function of it.
func (s Stack) update(next func(p passes.Param, part int, v float64) float64) (Stack, error) {
	fields := s.Fields()
	if len(fields) == 0 {
		return s, nil
	}
	f := fields[s.Field]
	p, parts := f.param, numbers(f.param, cmp.Or(f.param.Value, f.param.Default))
	switch {
	case strings.Contains(f.Value, "@"):
		return s, fmt.Errorf("%s has keyframes: reset it to change it by hand", f.Label)
	case parts == nil:
		return s.start(p)
	}
	last := parts[f.part]
	parts[f.part] = next(p, f.part, last)
	updated, err := s.set(p.Name, join(p, parts))
	if err != nil && p.Kind == passes.Numbers && p.Max > 1 {
		// Its numbers may be pixels.
		p.Kind = passes.Integer
		parts[f.part] = next(p, f.part, last)
		return s.set(p.Name, join(p, parts))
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
		if started, err = s.set(p.Name, text); err == nil {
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
	if fields := s.Fields(); len(fields) > 0 {
		return s.set(fields[s.Field].param.Name, "")
	}
	return s, nil
}

// set gives a parameter of the selected item a value, or with none its default.
func (s Stack) set(name, value string) (Stack, error) {
	e, err := passes.With(s.Items[s.At].Effect, name, value)
	if err != nil {
		return s, err
	}
	s = s.change(func(it *Item) { it.Effect = e })
	s.Field = min(s.Field, len(s.Fields())-1)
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
