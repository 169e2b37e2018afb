package spirv

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Both maps go from a name such as OPTAKEALPHA to its number.
func TestOpsAgreeWithGLSL(t *testing.T) {
	source, err := os.ReadFile("glsl/ops.glsl")
	if err != nil {
		t.Fatal(err)
	}
	inGLSL := map[string]string{}
	for _, m := range regexp.MustCompile(`(?m)^const uint (OP_\w+)\s*=\s*(\d+)u;`).FindAllStringSubmatch(string(source), -1) {
		inGLSL[strings.ReplaceAll(m[1], "_", "")] = m[2]
	}

	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "ops.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	// The constants resolve even if the rest of the file needs others.
	pkg, _ := (&types.Config{Error: func(error) {}}).Check("spirv", files, []*ast.File{file}, nil)
	inGo := map[string]string{}
	for _, name := range pkg.Scope().Names() {
		if c, ok := pkg.Scope().Lookup(name).(*types.Const); ok && c.Exported() && c.Type().String() == "spirv.Op" {
			inGo[strings.ToUpper(name)] = c.Val().String()
		}
	}

	if len(inGo) != int(opEnd)-1 {
		t.Errorf("ops.go names %d operations, and %d are valid", len(inGo), opEnd-1)
	}
	if diff := cmp.Diff(inGo, inGLSL); diff != "" {
		t.Errorf("(-ops.go +ops.glsl):\n%s", diff)
	}
}
