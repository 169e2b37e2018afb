// Package mpv runs user shaders in the format of mpv and libplacebo. [Parse] reads a file's blocks,
// translate.go makes a compute shader of each pass, and stages.go adds those to a graph.
package mpv

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
)

// The limits of a file.
const (
	MaxSize     = 16 << 20 // bytes
	maxPasses   = 512
	maxParams   = 256
	maxChoices  = 256
	maxTextures = 64
	maxTexels   = 1 << 22 // of all its textures
	maxTerms    = 64      // of an expression

	maxRegions   = 64        // buffers and storage textures
	maxStorage   = 128 << 20 // bytes, of all those
	maxVariables = 1024      // of a buffer
)

var hookLine = regexp.MustCompile(`(?m)^[ \t]*//!HOOK`)

// Is reports whether a file's text is in this format.
func Is(text string) bool { return strings.Contains(text, "//!HOOK") && hookLine.MatchString(text) }

// A name is an image's index among a file's names, which begin with the stages in their order.
type name int

const (
	rgb name = iota
	luma
	chroma
	chromaScaled
	native
	mainStage
	linear
	preKernel
	postKernel
	scaled
	preOutput
	output

	hooked
	nativeCropped
)

var builtinNames = []string{
	"RGB", "LUMA", "CHROMA", "CHROMA_SCALED", "NATIVE", "MAIN", "LINEAR", "PREKERNEL",
	"POSTKERNEL", "SCALED", "PREOUTPUT", "OUTPUT",
	"HOOKED", "NATIVE_CROPPED",
}

const mainAlias = "MAINPRESUB"

// at returns what a name means in a pass that runs at a stage.
func (n name) at(stage name) name {
	if n == hooked {
		return stage
	}
	return n
}

// resizable reports whether a pass may change the size of a stage's image.
func (n name) resizable() bool { return n <= mainStage && n != chromaScaled }

// A File is parsed, and not yet compiled.
type File struct {
	defines string // directives for the macros that its user sets

	path     string
	names    []string
	passes   []*pass
	params   []param
	textures []texture
	warnings []string

	regions      []region
	storageBytes int    // of the regions that last
	uniforms     []byte // the others' data
}

// A pass is a block with a hook function.
type pass struct {
	label               string
	line                int // of its first directive
	stages              []name
	binds               []bind
	save                name
	width, height, when expression
	components          int
	offset              [2]float64
	offsetLine          int
	aligns              bool
	block, group        image.Point // zero unless it is a compute pass
	body                body
}

type bind struct {
	name
	line    int
	missing string // the warning, if this is why the pass was skipped
}

// intern returns an image's name, which may be new.
func (f *File) intern(word string) name {
	if word == mainAlias {
		return mainStage
	}
	at := slices.Index(f.names, word)
	if at < 0 {
		at, f.names = len(f.names), append(f.names, word)
	}
	return name(at)
}

func (f *File) hooks(stage name) bool {
	return slices.ContainsFunc(f.passes, func(p *pass) bool { return slices.Contains(p.stages, stage) })
}

// mentions reports whether any pass's directives name one of the stages.
func (f *File) mentions(stages ...name) bool {
	among := func(n name) bool { return slices.Contains(stages, n) }
	return slices.ContainsFunc(f.passes, func(p *pass) bool {
		return slices.ContainsFunc(p.stages, among) ||
			slices.ContainsFunc(p.binds, func(b bind) bool { return among(b.name) }) ||
			p.width.reads(among) || p.height.reads(among) || p.when.reads(among)
	})
}

func (f *File) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.path, line, fmt.Sprintf(format, args...))
}
