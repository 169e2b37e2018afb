package passes_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	// These files run chains, and load users' shaders. Every other file is an effect, or a helper of effects.
	machinery = regexp.MustCompile(`^(catalog|chain|declare|effect|hint|keyframes|mix|origin|parse|preset|presetfile|` +
		`rendering|shader\w*|table|values)\.go$`)
	// These may name a built-in effect: to list it, and to resize the result of a user's shader.
	mayNameEffects = regexp.MustCompile(`^(catalog|shaderformat)\.go$`)
)

func TestBuiltInEffectsUseOnlyWhatAnyModuleCan(t *testing.T) {
	files := token.NewFileSet()
	pkg, uses := typeCheck(t, files)
	effect := pkg.Scope().Lookup("Effect").Type().Underlying().(*types.Interface)
	fileOf := func(at token.Pos) string { return files.Position(at).Filename }
	for name, object := range uses {
		user, where := fileOf(name.Pos()), files.Position(name.Pos())
		imported, isImport := object.(*types.PkgName)
		_, isType := object.(*types.TypeName)
		switch {
		case machinery.MatchString(user):
			isEffect := isType && object.Pkg() == pkg && types.Implements(types.NewPointer(object.Type()), effect)
			if isEffect && !machinery.MatchString(fileOf(object.Pos())) && !mayNameEffects.MatchString(user) {
				t.Errorf("%s: the chain machinery knows the effect %s", where, name)
			}
		case isImport:
			// textfile only opens a file, with a size limit and any byte order mark removed.
			if path := imported.Imported().Path(); strings.Contains(path, "/internal/") && name.Name != "textfile" {
				t.Errorf("%s: an effect uses %s", where, path)
			}
		case object.Pkg() == pkg && !object.Exported() && machinery.MatchString(fileOf(object.Pos())):
			t.Errorf("%s: an effect uses %s, which is private to %s", where, name, fileOf(object.Pos()))
		}
	}
}

// typeCheck returns the package in this folder, and what each identifier in it refers to.
func typeCheck(t *testing.T, files *token.FileSet) (*types.Package, map[*ast.Ident]types.Object) {
	t.Helper()
	listing, err := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}}={{.Export}}").Output()
	check(t, err)
	exports := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), "=")
		exports[path] = file
	}
	var parsed []*ast.File
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		if file, err := parser.ParseFile(files, path, nil, 0); err == nil && !strings.HasSuffix(path, "_test.go") {
			parsed = append(parsed, file)
		}
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }
	config := types.Config{Importer: importer.ForCompiler(files, "gc", open)}
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	pkg, err := config.Check("passes", files, parsed, &info)
	check(t, err)
	return pkg, info.Uses
}
