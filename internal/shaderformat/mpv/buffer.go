package mpv

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// This file reads a BUFFER, and lays out its variables.

// A variable is a member of a block.
type variable struct {
	line       int
	kind, name string
	length     int // of an array, or 0
	offset     int // in bytes, from the start of its BUFFER

	columns, rows int
}

var (
	variableText = regexp.MustCompile(`^(\w+)\s+([A-Za-z_]\w{0,127})\s*(?:\[\s*(\d{1,9})\s*\])?\s*;?$`)
	variableType = regexp.MustCompile(`^(?:float|u?int|[iu]?vec([2-4])|mat([2-4])(?:x([2-4]))?)$`)
)

func readVariable(d directive) (variable, error) {
	found := variableText.FindStringSubmatch(d.rest)
	if found == nil {
		return variable{}, d.takes("a type and a name, and perhaps a [length]")
	}
	v := variable{line: d.line, kind: found[1], name: found[2]}
	shape := variableType.FindStringSubmatch(v.kind)
	if shape == nil {
		return v, fmt.Errorf("VAR %s: %s is not float, int, uint, a vector of those or a matrix", v.name, quoted(v.kind))
	}
	// The patterns admit only digits, and what they leave empty stays 0.
	v.length, _ = strconv.Atoi(found[3])
	components, _ := strconv.Atoi(shape[1])
	v.columns, _ = strconv.Atoi(shape[2])
	v.rows, _ = strconv.Atoi(shape[3])
	v.columns, v.rows = max(v.columns, 1), cmp.Or(components, v.rows, v.columns, 1)
	if found[3] != "" && v.length == 0 {
		return v, fmt.Errorf("VAR %s: an array needs a length from 1", v.name)
	}
	return v, nil
}

// place puts the variable at or after an offset, by the rules of std430 or else std140, and returns its end.
func (v *variable) place(offset int, std430 bool) int {
	stride, alignment := 4*v.rows, 4*v.rows
	if v.rows == 3 {
		alignment = vectorBytes
	}
	if v.columns > 1 || v.length > 0 {
		if !std430 {
			alignment = vectorBytes
		}
		stride = alignment
	}
	v.offset = roundUp(offset, alignment)
	return v.offset + int(min(int64(stride*v.columns)*int64(max(v.length, 1)), maxStorage+1))
}

// vectorBytes is the size of a vec4, and the largest alignment.
const vectorBytes = 16

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func (f *File) readBuffer(b block) error {
	var r region
	err := f.each(b, func(d directive) (err error) {
		switch d.word {
		case "BUFFER":
			if r.name != 0 {
				return unknown(d, "BUFFER")
			}
			r.name, err = f.ownName(d)
		case "STORAGE":
			_, err = d.fields("nothing", 0)
			r.lasts = true
		case "VAR":
			return r.addVariable(d)
		default:
			return unknown(d, "BUFFER")
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := f.addBuffer(r, b.body.text); err != nil {
		return f.errorf(b.directives[0].line, "BUFFER %s %v", f.names[r.name], err)
	}
	return nil
}

func (r *region) addVariable(d directive) error {
	v, err := readVariable(d)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(r.variables, func(other variable) bool { return other.name == v.name }):
		return fmt.Errorf("VAR %s is in its BUFFER twice", v.name)
	case len(r.variables) == maxVariables:
		return fmt.Errorf("VAR %s is past the limit of %d in a BUFFER", v.name, maxVariables)
	}
	r.variables = append(r.variables, v)
	return nil
}

func (f *File) addBuffer(r region, text string) (err error) {
	if r.variables == nil {
		return errors.New("needs a VAR")
	}
	for i := range r.variables {
		if r.bytes = r.variables[i].place(r.bytes, r.lasts); r.bytes > maxStorage {
			return errTooMuchStorage
		}
	}
	if r.data, err = readHex(text, r.bytes, r.lasts); err != nil {
		return err
	}
	return f.addRegion(r)
}
