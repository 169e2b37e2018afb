package promise

import (
	"bytes"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/vkfx/vkfx/"

var public = []string{module + "device", module + "compute", module + "passes", module + "spirv"}

var (
	internalType = regexp.MustCompile(`\b(colorstate|exec|gpu|knob|link|pixel|plan|spv|vk)\.\w+`)
	markdownCode = regexp.MustCompile("(?s)```go\n.*?```|`[^`\n]+`")
	identifier   = regexp.MustCompile(`\b[A-Z]\w*`)
)

func goList(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("go", slices.Concat([]string{"list", "-deps"}, args, public)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

// shownNames returns the exported identifiers in the code of the user docs and of the examples.
func shownNames(t *testing.T) map[string]bool {
	shown, root := map[string]bool{}, os.DirFS("../../..")
	for _, pattern := range []string{"README.md", "docs/*.md", "examples/*/*.go"} {
		paths, _ := fs.Glob(root, pattern)
		for _, path := range paths {
			if path == "docs/architecture.md" || strings.HasSuffix(path, "_test.go") {
				continue
			}
			code, err := fs.ReadFile(root, path)
			if err != nil {
				t.Fatal(err)
			}
			if strings.HasSuffix(path, ".md") {
				code = bytes.Join(markdownCode.FindAll(code, -1), nil)
			}
			for _, name := range identifier.FindAll(code, -1) {
				shown[string(name)] = true
			}
		}
	}
	return shown
}

// exportedAPI has a line for each exported name, field and method, with the public names of internal types.
func exportedAPI(t *testing.T) (lines []string) {
	exports := map[string]string{}
	for line := range strings.Lines(goList(t, "-export", "-f", "{{.ImportPath}} {{.Export}}")) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) }
	from := importer.ForCompiler(token.NewFileSet(), "gc", open)
	aliases := map[string]string{}
	for _, path := range public {
		pkg, err := from.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.DeleteFunc(pkg.Scope().Names(), func(n string) bool { return !token.IsExported(n) }) {
			o, qualified := pkg.Scope().Lookup(name), pkg.Name()+"."+name
			declared, isType := o.(*types.TypeName)
			if !isType {
				lines = append(lines, qualified+" "+spell(o.Type()))
				continue
			}
			lines = append(lines, describeType(qualified, types.Unalias(o.Type()))...)
			if internal := spell(types.Unalias(o.Type())); declared.IsAlias() && aliases[internal] == "" {
				aliases[internal] = qualified
			}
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
	return lines
}

// The record holds a name if the docs or the examples show it, and a member if they show both it and its type.
func TestExportedAPI(t *testing.T) {
	all, shown := exportedAPI(t), shownNames(t)
	promised := slices.DeleteFunc(slices.Clone(all), func(line string) bool {
		name, _, _ := strings.Cut(line, " ")
		return slices.ContainsFunc(identifier.FindAllString(name, -1), func(part string) bool { return !shown[part] })
	})
	Check(t, "../../../api/go.txt", promised, func(line string) bool { return slices.Contains(all, line) })
}

// spell writes a type without the names of its parameters, which may change.
func spell(t types.Type) string {
	s, isFunction := t.(*types.Signature)
	if !isFunction {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(vars *types.Tuple) string {
		var all []string
		for v := range vars.Variables() {
			all = append(all, spell(v.Type()))
		}
		return strings.Join(all, ", ")
	}
	params := list(s.Params())
	if s.Variadic() {
		params += "..."
	}
	return fmt.Sprintf("func(%s) (%s)", params, list(s.Results()))
}

func describeType(name string, t types.Type) (lines []string) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		lines = []string{name + " type struct"}
		for f := range s.Fields() {
			if f.Exported() {
				lines = append(lines, fmt.Sprintf("%s.%s field %s", name, f.Name(), spell(f.Type())))
			}
		}
	} else {
		// An interface is one line, since another method would break those who implement it.
		lines = []string{name + " type " + spell(t.Underlying())}
	}
	for m := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		receiver := "pointer method"
		if types.NewMethodSet(t).Lookup(nil, m.Obj().Name()) != nil {
			receiver = "method"
		}
		if m.Obj().Exported() {
			lines = append(lines, fmt.Sprintf("%s.%s %s %s", name, m.Obj().Name(), receiver, spell(m.Type())))
		}
	}
	return lines
}

func TestTheLibraryLinksNoCodecOrWindow(t *testing.T) {
	heavy := regexp.MustCompile(`image/(png|jpeg)|imaging|cobra|glfw|progressbar|internal/command|internal/files/`)
	for path := range strings.Lines(goList(t, "-f", "{{.ImportPath}}")) {
		if heavy.MatchString(path) && !strings.Contains(path, "/textfile") {
			t.Errorf("the public packages import %s", path)
		}
	}
}

func TestARemovalOrAChangeBreaksARecord(t *testing.T) {
	recorded, present := []string{"kept", "gone", "f(int)", "widened"}, []string{"kept", "f(string)"}
	broken, added := compare(recorded, present, func(line string) bool { return line == "widened" })
	if !slices.Equal(broken, []string{"gone", "f(int)"}) || !slices.Equal(added, []string{"f(string)"}) {
		t.Errorf("broken: %q; added: %q", broken, added)
	}
}
