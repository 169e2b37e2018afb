package spirv

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/textfile"
	"github.com/vkfx/vkfx/internal/glslang"
	"github.com/vkfx/vkfx/internal/spv"
)

// A Source is a user's shader, and what its files say beyond the module.
type Source struct {
	Module *Module
	Files  []string // the shader's own, then those that it includes
	// Defaults are the numbers in comments such as "float amount; // default 0.5"
	// and "vec2 shift; // default 1/0", by the variable's name.
	Defaults map[string][]float64
	// Warnings name the macros that are not used, and the comments that state a default unclearly.
	Warnings []string

	notes map[string]note
	files fs.FS // that includes are in, or nil for the disk
}

// shippedInclude is the text of vkfx.glsl, which [Load] lets any shader include.
//
//go:embed include/vkfx.glsl
var shippedInclude string

// maxSourceSize bounds a shader's text, with all that it includes.
const maxSourceSize = 1 << 20

// Load reads a file of SPIR-V, or compiles one of GLSL with glslangValidator. The
// result of that is kept in the user's cache folder, under the digest of the text
// and all it includes, so a shader is compiled once. A compiler error names the
// user's own file and line. Ready SPIR-V is checked by spirv-val, if that is installed.
func Load(path string) (*Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	code, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return nil, err
	}
	return LoadBytes(path, code)
}

// LoadBytes is [Load] for what is already in memory. Errors name path, and includes start from its folder.
func LoadBytes(path string, code []byte) (*Source, error) { return LoadWith(path, code) }

// LoadWith is [LoadBytes] with macros, each written as NAME=VALUE, or as NAME for the value 1. They
// override the shader's own definitions of those names. One that the shader does not use gives a warning.
func LoadWith(path string, code []byte, defines ...string) (*Source, error) {
	return LoadFS(nil, path, code, defines...)
}

// LoadFS is [LoadWith] for a shader whose includes are in a file system of your own. With nil, they are on the disk.
func LoadFS(files fs.FS, path string, code []byte, defines ...string) (*Source, error) {
	macros, err := glslang.ParseDefines(defines)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s := &Source{Files: []string{path}, files: files}
	ready := strings.EqualFold(filepath.Ext(path), ".spv") || len(code) >= 4 && binary.LittleEndian.Uint32(code) == spv.Magic
	switch {
	case !ready:
		s.Module, err = s.compile(code, macros)
	case len(macros) > 0:
		err = fmt.Errorf("%s: SPIR-V has no macros: give the GLSL, or use a specialization constant", path)
	default:
		s.Module, err = Parse(path, code)
	}
	if err != nil {
		return nil, err
	}
	err = s.Module.inner().CheckCapabilities()
	if err == nil && ready {
		err = validate(code)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s.Module.Name = filepath.Base(path)
	s.readDefaults()
	return s, nil
}

var (
	includeLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\r\n]+)[">]`)
	versionLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*version\b.*\n`)
	mapPixel    = regexp.MustCompile(`\bmapPixel\b`)
)

// expand returns a file's text with what it includes in place, and directives that
// make each line report as its file's index in Files and its number there.
func (s *Source) expand(index int, raw []byte, budget *int) (string, error) {
	path := s.Files[index]
	*budget -= len(raw) + 4096
	if *budget < 0 {
		return "", fmt.Errorf("%s: the shader and what it includes are past the limit of %d MiB", s.Files[0], maxSourceSize>>20)
	}
	var text strings.Builder
	for number, line := range strings.Split(textfile.Decode(raw), "\n") {
		if found := defaultNote.FindStringSubmatchIndex(line); found != nil && !strings.Contains(line[:found[0]], "//") {
			s.notes[line[found[2]:found[3]]] = note{path, number + 1, line[found[4]:]}
		}
		found := includeLine.FindStringSubmatch(line)
		if found == nil {
			text.WriteString(line + "\n")
			continue
		}
		included, err := s.include(filepath.Dir(path), found[1], budget)
		if errors.Is(err, fs.ErrNotExist) {
			// The line may lie in a comment or under a false #if, so the compiler decides.
			included = fmt.Sprintf("#line %d %d\n#error the included file is missing\n", number+1, index)
		} else if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "%s#line %d %d\n", included, number+2, index)
	}
	return text.String(), nil
}

// shippedIndex is the number under which vkfx.glsl's lines report.
const shippedIndex = 9999

// include expands a file the first time that it is named.
func (s *Source) include(folder, name string, budget *int) (string, error) {
	if name == "vkfx.glsl" {
		return fmt.Sprintf("#line 1 %d\n%s", shippedIndex, shippedInclude), nil
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(folder, name)
	}
	if slices.Contains(s.Files, name) {
		return "", nil
	}
	file, err := textfile.OpenRaw(s.files, name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, maxSourceSize+1))
	if err != nil {
		return "", err
	}
	index := len(s.Files)
	s.Files = append(s.Files, name)
	text, err := s.expand(index, raw, budget)
	return fmt.Sprintf("#line 1 %d\n%s", index, text), err
}

// withDefines puts macros after the text's #version, and gives it one if it has none.
func withDefines(text string, defines glslang.Defines) string {
	text = defines.Override(text)
	code := glslang.WithoutComments(text)
	version := versionLine.FindStringIndex(code)
	if version == nil {
		return "#version 450\n" + defines.Directives() + "#line 1 0\n" + text
	} else if len(defines) == 0 {
		return text
	}
	// The line of the #version may open a comment, so it is replaced by its code and follows the macros.
	number := strings.Count(code[:version[1]], "\n")
	lines := strings.SplitAfterN(text, "\n", number+1)
	directive := code[version[0]:version[1]]
	lines[number-1] = strings.Replace(lines[number-1], strings.TrimSpace(directive), "", 1)
	return directive + defines.Directives() + "#line 1 0\n" + strings.Join(lines, "")
}

func (s *Source) compile(raw []byte, defines glslang.Defines) (*Module, error) {
	s.Defaults, s.notes = map[string][]float64{}, map[string]note{}
	budget := maxSourceSize + 4096
	text, err := s.expand(0, raw, &budget)
	if err != nil {
		return nil, err
	}
	s.Warnings = defines.Warnings(s.Files[0], text)
	text = withDefines(text, defines)
	// An entry that does not parse is as good as none, and is replaced below.
	if cached, err := Parse(s.Files[0], glslang.ReadCache(text)); err == nil {
		return cached, nil
	}
	code, err := s.runCompiler(text)
	// A shader may have an effect and also a function of its own called mapPixel, so
	// only the compiler can tell which it is.
	if errors.Is(err, errNoEffect) && mapPixel.MatchString(strings.ReplaceAll(text, shippedInclude, "")) {
		code, err = s.runCompiler(text, "-DVKFX_MAP_PIXEL")
	}
	if err != nil {
		return nil, err
	}
	module, err := Parse(s.Files[0], code)
	if err != nil {
		return nil, err
	}
	glslang.WriteCache(text, code)
	return module, nil
}
