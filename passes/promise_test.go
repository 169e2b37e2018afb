package passes_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/testkit/promise"
	"github.com/vkfx/vkfx/passes"
)

// A range may widen, so its ends are recorded as chains that must still parse.
func TestPromisedParameters(t *testing.T) {
	var lines []string
	for _, e := range passes.All() {
		lines = append(lines, e.Name)
		for i, p := range e.Params {
			lines = append(lines, fmt.Sprintf("%s %s is a %v, default %s", e.Name, p.Name, p.Kind, p.Default))
			if i == 0 {
				lines = append(lines, e.Name+" "+p.Name+" comes first")
			}
			values := p.Choices
			for _, end := range []float64{p.Min, p.Max} {
				if text := strconv.FormatFloat(end, 'f', -1, 64); p.Kind == passes.Vector {
					values = append(values, text+"/"+text+"/"+text)
				} else if p.Kind == passes.Number || p.Kind == passes.Integer {
					values = append(values, text)
				}
			}
			for _, v := range values {
				lines = append(lines, fmt.Sprintf("%s takes %s=%s", e.Name, p.Name, v))
			}
		}
	}
	promise.Check(t, "../api/effects.txt", lines, func(line string) bool {
		name, setting, ok := strings.Cut(line, " takes ")
		_, err := demo.Example(name + "=" + setting + map[string]string{"lut": ":file=warm.cube"}[name])
		return ok && err == nil
	})
}

func parameterTable(e passes.Info) string {
	table := fmt.Sprintf("### `%s`\n\n%s Example: `%s`\n", e.Name, e.Summary, e.Example)
	if len(e.Params) > 0 {
		table += "\n| Parameter | Default | Values | Meaning |\n|---|---|---|---|\n"
	}
	for _, p := range e.Params {
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", p.Name, strings.ReplaceAll(p.Default, "*", `\*`), p.Values(), strings.ReplaceAll(p.Help, "*", `\*`))
	}
	return table
}

func TestTheDocsListEveryParameter(t *testing.T) {
	const path = "../docs/effects.md"
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text := string(file)
	for _, e := range passes.All() {
		section := regexp.MustCompile("### `" + e.Name + "`\n(\n.* Example: .*\n)?(\n(\\|.*\n)+)?")
		if !section.MatchString(text) {
			t.Errorf("%s has no heading for %s", path, e.Name)
		}
		text = section.ReplaceAllLiteralString(text, parameterTable(e))
	}
	if *promise.Update {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if text != string(file) {
		t.Errorf("%s is out of date: run this test with -update", path)
	}
}
