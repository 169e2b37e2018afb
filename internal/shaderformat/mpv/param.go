package mpv

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/glslang"
	"github.com/vkfx/vkfx/internal/shaderformat"
	"github.com/vkfx/vkfx/spirv"
)

type param struct {
	shaderformat.Param
	key  string // its name in lower case
	line int
	mode paramMode
}

// A paramMode is how a parameter reaches the GLSL.
type paramMode uint8

const (
	pushed   paramMode = iota
	declared           // as a const, compiled for each value
	defined            // likewise, as a macro
)

func (f *File) readParam(b block) error {
	p := param{Param: shaderformat.Param{Min: math.Inf(-1), Max: math.Inf(1)}, line: b.directives[0].line}
	var typed, isEnum bool
	err := f.each(b, func(d directive) (err error) {
		ok := true
		switch d.word {
		case "PARAM":
			if p.Name != "" {
				return fmt.Errorf("PARAM %s has no default before the next PARAM", p.Name)
			}
			p.Name, err = d.name()
		case "DESC":
			p.Help = d.description()
		case "TYPE":
			isEnum, err = p.readType(d)
			typed = true
		case "MINIMUM":
			p.Min, ok = number(d.rest)
		case "MAXIMUM":
			p.Max, ok = number(d.rest)
		default:
			return unknown(d, "PARAM")
		}
		if !ok {
			return d.takes("a number")
		}
		return err
	})
	if err != nil {
		return err
	} else if !typed {
		return f.errorf(p.line, "PARAM %s has no TYPE", p.Name)
	}
	// A time that is compiled in would need the compiler for every frame.
	p.key, p.Supplied = strings.ToLower(p.Name), suppliers[p.Name] != nil && (p.Name != timeParam || p.mode == pushed)
	p.Min, p.Max = max(p.Min, shaderformat.Scalars[p.Type].Min), min(p.Max, shaderformat.Scalars[p.Type].Max)
	if err := p.readDefault(strings.Fields(glslang.WithoutComments(b.body.text)), isEnum); err != nil {
		return f.errorf(b.body.line, "PARAM %s: %v", p.Name, err)
	}
	return f.addParam(p)
}

// readType reports whether the parameter is an enum.
func (p *param) readType(d directive) (isEnum bool, err error) {
	words := strings.Fields(d.rest)
	take := func(word string) bool {
		at := slices.Index(words, word)
		if at >= 0 {
			words = slices.Delete(words, at, at+1)
		}
		return at >= 0
	}
	isEnum = take("ENUM")
	if !take("DYNAMIC") && take("CONSTANT") {
		p.mode = declared
	}
	switch strings.Join(words, " ") {
	case "float":
		p.Type = spirv.Float
	case "int":
		p.Type = spirv.Int
	case "uint":
		p.Type = spirv.Uint
	case "DEFINE":
		p.Type, p.mode = spirv.Int, defined
	default:
		return false, d.takes("float, int, uint or DEFINE, perhaps after ENUM, DYNAMIC or CONSTANT")
	}
	return isEnum, nil
}

func (p *param) readDefault(words []string, isEnum bool) error {
	switch {
	case len(words) == 0:
		return errors.New("its default is missing")
	case isEnum && len(words) > maxChoices:
		return fmt.Errorf("it is past the limit of %d names", maxChoices)
	case isEnum:
		if at := slices.IndexFunc(words, func(word string) bool { return !identifier.MatchString(word) }); at >= 0 {
			return fmt.Errorf("%s is not a name", quoted(words[at]))
		}
		p.Choices, p.Min, p.Max = words, 0, float64(len(words)-1)
		return nil
	}
	text := strings.Join(words, " ")
	v, ok := number(text)
	p.Default = v
	if !ok || p.Type != spirv.Float && v != math.Trunc(v) {
		return fmt.Errorf("the default %s is not a valid %s", quoted(text), shaderformat.Scalars[p.Type].Name)
	} else if v < p.Min || v > p.Max {
		return fmt.Errorf("the default %s is not from %g to %g", text, p.Min, p.Max)
	}
	return nil
}

// addParam accepts a repeat, which concatenated files may have. The parameter then takes the values that suit both.
func (f *File) addParam(p param) error {
	at := slices.IndexFunc(f.params, func(other param) bool { return other.key == p.key })
	switch {
	case p.key == "file":
		return f.errorf(p.line, "PARAM %s needs another name, since a chain could not tell it apart", p.Name)
	case at >= 0 && !f.params[at].agrees(&p):
		return f.errorf(p.line, "PARAM %s differs from that at line %d", p.Name, f.params[at].line)
	case at < 0 && len(f.params) == maxParams:
		return f.errorf(p.line, "PARAM %s is past the limit of %d", p.Name, maxParams)
	case at < 0:
		f.params = append(f.params, p)
	default:
		first := &f.params[at]
		first.Min, first.Max, first.Help = max(first.Min, p.Min), min(first.Max, p.Max), cmp.Or(first.Help, p.Help)
	}
	return nil
}

// agrees reports whether two declarations differ in no more than their range and their description.
func (p *param) agrees(other *param) bool {
	return p.Name == other.Name && p.mode == other.mode && p.Type == other.Type && p.Default == other.Default &&
		slices.Equal(p.Choices, other.Choices)
}

// defaults returns each parameter's.
func (f *File) defaults() []float64 {
	values := make([]float64, len(f.params))
	for i := range f.params {
		values[i] = f.params[i].Default
	}
	return values
}

// declaration is the GLSL of a parameter that is not pushed.
func (p *param) declaration(value float64) string {
	switch {
	case p.mode == defined:
		return fmt.Sprintf("#define %s %.0f", p.Name, value)
	case p.Type == spirv.Float:
		return fmt.Sprintf("const float %s = %.9e;", p.Name, value)
	default:
		return fmt.Sprintf("const %s %s = %[1]s(%.0[3]f);", shaderformat.Scalars[p.Type].Name, p.Name, value)
	}
}
