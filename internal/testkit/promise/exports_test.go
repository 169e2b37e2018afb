package promise

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/vkfx/vkfx/"

var public = []string{module + "device", module + "compute", module + "passes", module + "spirv"}

var internalType = regexp.MustCompile(`\b(link|pixel|plan|spv|vk)\.\w+`)

func goList(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("go", slices.Concat([]string{"list", "-deps"}, args, public)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestExportedAPI(t *testing.T) {
	exports := map[string]string{}
	for line := range strings.Lines(goList(t, "-export", "-f", "{{.ImportPath}} {{.Export}}")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	from := importer.ForCompiler(token.NewFileSet(), "gc",
		func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var lines []string
	aliases := map[string]string{} // of types whose code is internal
	for _, path := range public {
		pkg, err := from.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			o := pkg.Scope().Lookup(name)
			if !o.Exported() {
				continue
			}
			if declared, ok := o.(*types.TypeName); ok && declared.IsAlias() {
				aliases[spell(types.Unalias(o.Type()))] = pkg.Name() + "." + name
			}
			lines = append(lines, describe(pkg.Name()+"."+name, o)...)
		}
	}
	for i := range lines {
		lines[i] = internalType.ReplaceAllStringFunc(lines[i], func(name string) string {
			if aliases[name] == "" {
				t.Errorf("%s shows a type that has no public name", lines[i])
			}
			return aliases[name]
		})
	}
	Check(t, "../../../api/go.txt", lines, nil)
}

// spell writes a type without the names of its parameters, which may change.
func spell(t types.Type) string {
	if s, ok := t.(*types.Signature); ok {
		list := func(vars *types.Tuple) (all []string) {
			for v := range vars.Variables() {
				all = append(all, spell(v.Type()))
			}
			return all
		}
		params := list(s.Params())
		if s.Variadic() {
			params[len(params)-1] += "..."
		}
		return fmt.Sprintf("func(%s) (%s)", strings.Join(params, ", "), strings.Join(list(s.Results()), ", "))
	}
	return types.TypeString(t, (*types.Package).Name)
}

func describe(name string, o types.Object) []string {
	switch o := o.(type) {
	case *types.Const:
		// An operation's number is never stored, and only its name is promised.
		if spell(o.Type()) == "spirv.Op" {
			return []string{name + " const spirv.Op"}
		}
		return []string{fmt.Sprintf("%s const %s = %s", name, spell(o.Type()), o.Val())}
	case *types.TypeName:
		return describeType(name, types.Unalias(o.Type()))
	}
	return []string{name + " " + spell(o.Type())}
}

func describeType(name string, t types.Type) (lines []string) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		lines = []string{name + " type struct"}
		for i := range s.NumFields() {
			if f := s.Field(i); f.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s.%s field %s %s", name, f.Name(), spell(f.Type()), s.Tag(i))))
			}
		}
	} else {
		// An interface is one line, since a further method would break those who implement it.
		lines = []string{name + " type " + spell(t.Underlying())}
	}
	if types.Comparable(t) {
		lines = append(lines, name+" is comparable")
	}
	for m := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if receiver := "pointer method"; m.Obj().Exported() {
			if types.NewMethodSet(t).Lookup(nil, m.Obj().Name()) != nil {
				receiver = "method"
			}
			lines = append(lines, fmt.Sprintf("%s.%s %s %s", name, m.Obj().Name(), receiver, spell(m.Type())))
		}
	}
	return lines
}

func TestTheLibraryLinksNoCodecOrWindow(t *testing.T) {
	for path := range strings.Lines(goList(t, "-f", "{{.ImportPath}}")) {
		for _, heavy := range []string{"image/png", "image/jpeg", "imaging", "cobra", "glfw", "progressbar", "/media", "/hdrfile"} {
			if strings.Contains(path, heavy) {
				t.Errorf("the public packages import %s", path)
			}
		}
	}
}

func TestARemovalOrAChangeBreaksARecord(t *testing.T) {
	broken, added := compare([]string{"kept", "gone", "f(int)", "widened"}, []string{"kept", "f(string)"},
		func(line string) bool { return line == "widened" })
	if !slices.Equal(broken, []string{"gone", "f(int)"}) || !slices.Equal(added, []string{"f(string)"}) {
		t.Errorf("broken: %q; added: %q", broken, added)
	}
}
