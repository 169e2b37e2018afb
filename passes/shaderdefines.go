package passes

import (
	"cmp"
	"io/fs"
	"strings"

	"github.com/vkfx/vkfx/internal/glslang"
)

// defineParam holds a shader's macros, a line each. A chain gives it once for each.
const defineParam = "define"

var definesType = valueType{
	kind: Text, expects: "NAME=VALUE", noKeys: true, format: func(v value) string { return v.text },
	parse: func(text string) (value, bool) { return value{text: text}, text != "" },
}

// Defines returns the macros that the shader was compiled with, as they were given.
func (c *ShaderCode) Defines() []string { return splitDefines(c.defines) }

func splitDefines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// checkDefines returns the macros, or the mistake in them as one in a chain.
func checkDefines(texts []string) (glslang.Defines, error) {
	defines, err := glslang.ParseDefines(texts)
	if err != nil {
		return nil, Invalidf("shader: define: %v", err)
	}
	return defines, nil
}

// declareFile declares the file, and compiles it again if only the macros have changed.
func (e *Shader) declareFile(d *Declaration) {
	var defines string
	change := d.editOf(defineParam)
	if change != nil {
		defines = change.value.text
	} else if e.Code != nil {
		defines = e.Code.defines
	}
	read := func(files fs.FS, path string) (*ShaderCode, error) {
		return ReadShaderFS(files, path, splitDefines(defines)...)
	}
	if change != nil && e.Code != nil && d.editOf(fileParam) == nil {
		var code *ShaderCode
		code, change.err = read(e.Code.files, e.Code.path)
		e.Code = cmp.Or(code, e.Code)
	}
	FileFS(d, &e.Code, read, "GLSL, which needs glslangValidator, or SPIR-V")
}

func (e *Shader) declareDefines(d *Declaration) {
	p := parameter{
		valueType: &definesType, name: defineParam, defaultRule: "none",
		help: "a macro, as NAME=VALUE; give it once for each",
	}
	if e.Code != nil {
		p.value.text, p.set = e.Code.defines, e.Code.defines != ""
	}
	d.add(p, nil)
}
