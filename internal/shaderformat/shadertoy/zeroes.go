package shadertoy

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// WebGL starts every variable at zero, and shaders rely on it, but Vulkan leaves one undefined. The zeroes go
// into the GLSL because SPIR-V no longer says where a variable was declared, and one in a loop needs its zero on
// every iteration.

var builtinType = regexp.MustCompile(`^(?:void|bool|u?int|float|[biu]?vec[234]|mat[234](?:x[234])?)$`)

// A variableType is a type as a declaration spells it.
type variableType struct {
	name       string
	dimensions string
}

// hasZeroConstructor reports whether the type's name followed by (0) is its zero. Structs and arrays take theirs
// from a temporary with a null initializer. That cannot go on the variable itself, since it would run only
// on entry to the function.
func (t variableType) hasZeroConstructor() bool {
	return t.dimensions == "" && builtinType.MatchString(t.name)
}

type insertion struct {
	at   int
	text string
}

type zeroer struct {
	scanner
	structs     map[string]bool
	insertions  []insertion
	temporaries int
}

// withZeroes returns preprocessed GLSL in which every variable and out parameter starts at zero, and a function
// that runs off its end returns zero.
func withZeroes(code string) string {
	z := zeroer{scanner: scanner{code: code, tokens: tokenize(code)}, structs: map[string]bool{}}
	for !z.done() {
		z.declaration()
	}
	slices.SortStableFunc(z.insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	var result strings.Builder
	copied := 0
	for _, in := range z.insertions {
		result.WriteString(code[copied:in.at] + in.text)
		copied = in.at
	}
	return result.String() + code[copied:]
}

func (z *zeroer) insert(at int, text string) {
	z.insertions = append(z.insertions, insertion{at, text})
}

func (z *zeroer) isType(t token) bool { return z.structs[t.text] || builtinType.MatchString(t.text) }

func (z *zeroer) newTemporary() string {
	z.temporaries++
	return fmt.Sprint("vkfxzero", z.temporaries)
}

// declaration takes at least one token. Only in a declaration does a name follow a type.
func (z *zeroer) declaration() {
	first := z.next()
	typ := variableType{name: first.text}
	if first.text == "struct" {
		if z.peek().isName() {
			typ.name = z.next().text
			z.structs[typ.name] = true
		}
		z.skip() // its members take no initializers
	} else if !z.isType(first) {
		return
	}
	typ.dimensions = z.dimensions()
	for z.peek().isName() {
		name := z.next()
		if z.accept("(") {
			z.function(typ)
			return
		}
		z.variable(typ, name)
		if !z.accept(",") {
			return
		}
	}
}

// variable takes what follows a variable's name.
func (z *zeroer) variable(typ variableType, name token) {
	shared, own := typ.dimensions, z.dimensions()
	typ.dimensions += own
	switch end := z.peek(); {
	case end.text == "=":
		z.skipUntil(",;)")
	case typ.hasZeroConstructor():
		z.insert(end.start, " = "+typ.name+"(0)")
	default:
		temporary, separator := z.newTemporary(), ", "
		if z.structs[name.text] {
			// After a comma the compiler would take the name for the type's, so it needs a declaration of its own.
			separator = "; " + typ.name + shared + " "
		}
		z.insert(name.start, temporary+own+" = {}"+separator)
		z.insert(end.start, " = "+temporary)
	}
}

// function takes the parameters, and stops at the start of any body.
func (z *zeroer) function(result variableType) {
	var entry strings.Builder
	for more := true; more; more = z.accept(",") {
		entry.WriteString(z.parameter())
	}
	z.accept(")")
	if z.peek().text != "{" {
		return
	}
	z.insert(z.peek().end, entry.String())
	if result.name != "void" {
		ahead := z.scanner
		z.insert(ahead.skip().start, z.statement("return", result))
	}
}

// parameter takes one, and returns the statement that zeroes it if it is an out parameter.
func (z *zeroer) parameter() string {
	defer z.skipUntil(",)")
	isOut := false
	for z.peek().isName() && !z.isType(z.peek()) {
		isOut = z.next().text == "out" || isOut
	}
	if !isOut {
		return ""
	}
	typ := variableType{name: z.next().text, dimensions: z.dimensions()}
	if !z.peek().isName() {
		return ""
	}
	name := z.next().text
	typ.dimensions = z.dimensions() + typ.dimensions
	return z.statement(name+" =", typ)
}

// statement returns one that is lead followed by a type's zero.
func (z *zeroer) statement(lead string, typ variableType) string {
	if typ.hasZeroConstructor() {
		return fmt.Sprintf(" %s %s(0); ", lead, typ.name)
	}
	temporary := z.newTemporary()
	return fmt.Sprintf(" %s %s%s = {}; %s %s; ", typ.name, temporary, typ.dimensions, lead, temporary)
}
