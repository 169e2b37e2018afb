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
				text := strconv.FormatFloat(end, 'f', -1, 64)
				switch p.Kind {
				case passes.Vector:
					values = append(values, text+"/"+text+"/"+text)
				case passes.Number, passes.Integer:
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

// parameterTable is the generated start of an effect's section in the docs.
func parameterTable(e passes.Info) string {
	table, line := "### `"+e.Name+"`\n\n", ""
	for _, word := range append(strings.Fields(e.Summary), "Example: `"+e.Example+"`") {
		if len(line+word) > 120 {
			table += strings.TrimSpace(line) + "\n"
			line = ""
		}
		line += word + " "
	}
	table += strings.TrimSpace(line) + "\n"
	if len(e.Params) > 0 {
		table += "\n| Parameter | Default | Values | Meaning |\n|---|---|---|---|\n"
	}
	for _, p := range e.Params {
		row := fmt.Sprintf("| `%s` | %s | %s | %s |\n", p.Name, p.Default, p.Values(), p.Help)
		table += strings.ReplaceAll(row, "*", `\*`)
	}
	return table
}

const indexHeader = "| Purpose | Effects |\n|---|---|\n"

// effectIndex has a row for each section of the page that describes effects.
func effectIndex(page string) string {
	index := indexHeader
	for _, section := range strings.Split(page, "\n## ") {
		var links []string
		for _, heading := range regexp.MustCompile("### `(\\w+)`").FindAllStringSubmatch(section, -1) {
			links = append(links, fmt.Sprintf("[`%s`](#%[1]s)", heading[1]))
		}
		if len(links) > 0 {
			title, _, _ := strings.Cut(section, "\n")
			index += fmt.Sprintf("| %s | %s |\n", title, strings.Join(links, ", "))
		}
	}
	return index
}

func TestTheDocsListEveryParameter(t *testing.T) {
	const path = "../docs/effects.md"
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text := string(file)
	for _, e := range passes.All() {
		section := regexp.MustCompile("### `" + e.Name + "`\n(\n(.+\n)*?.*Example: .*\n)?(\n(\\|.*\n)+)?")
		if !section.MatchString(text) {
			t.Errorf("%s has no heading for %s", path, e.Name)
		}
		text = section.ReplaceAllLiteralString(text, parameterTable(e))
	}
	text = regexp.MustCompile(regexp.QuoteMeta(indexHeader)+`(\|.*\n)*`).ReplaceAllLiteralString(text, effectIndex(text))
	if *promise.Update {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if text != string(file) {
		t.Errorf("%s is out of date: run this test with -update", path)
	}
}
