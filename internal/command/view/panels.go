package view

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/command/view/overlay"
	"github.com/vkfx/vkfx/passes"
)

// Explain words an error for the user, on one line.
func Explain(err error) string {
	if missing, ok := errors.AsType[*compute.MissingInputError](err); ok {
		return fmt.Sprintf("the chain needs the input %q: add --input %[1]s=FILE", missing.Name)
	}
	return strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(err.Error())
}

func (v *Viewer) content(size image.Point, split int) overlay.Content {
	c := overlay.Content{Size: size, Picture: v.area, Split: split}
	if stack := v.Session.Stack(); v.panels {
		c.Chain, c.Status = chainLines(stack), "H for help"
		if fields := stack.Fields(); len(fields) > 0 {
			c.Status += " | " + fields[stack.Field].Label + ": " + fields[stack.Field].Help
		}
		if !v.playing && v.Feed.Moves {
			c.Status = "Paused | " + c.Status
		}
	}
	if v.panels && v.timed {
		c.Times = v.times.lines
	}
	if v.help {
		c.Help = helpLines()
	}
	if err := v.Session.Err(); err != nil {
		c.Status, c.Failed = Explain(err), true
	}
	return c
}

func chainLines(s edit.Stack) (lines []overlay.Line) {
	if len(s.Items) == 0 {
		return []overlay.Line{{Text: "No effects: A adds one", Style: overlay.Dim}}
	}
	for i, it := range s.Items {
		if heading := s.Heading(i); heading != "" {
			lines = append(lines, overlay.Line{Text: heading, Style: overlay.Dim})
		}
		line := overlay.Line{Text: "■ " + it.Name()}
		if it.Off {
			line = overlay.Line{Text: "□ " + it.Name(), Style: overlay.Dim}
		}
		if i != s.At {
			lines = append(lines, line)
			continue
		}
		lines = append(lines, overlay.Line{Text: line.Text, Style: overlay.Selected})
		for j, f := range s.Fields() {
			line := overlay.Line{Text: fmt.Sprintf("    %-12s %s", f.Label, f.Value)}
			if j == s.Field {
				line = overlay.Line{Text: "  ►" + line.Text[3:], Style: overlay.Selected}
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func helpLines() []overlay.Line {
	lines := []overlay.Line{{Text: fmt.Sprintf("%-12s move the split", "Drag")}}
	for _, b := range bindings {
		var names []string
		for _, key := range b.keys {
			names = append(names, strings.ToUpper(string(key[:1]))+string(key[1:]))
		}
		lines = append(lines, overlay.Line{Text: fmt.Sprintf("%-12s %s", strings.Join(names, ", "), b.help)})
	}
	return lines
}

const (
	// timesPeriod keeps changing numbers readable.
	timesPeriod = 400 * time.Millisecond
	stepColumns = 24
)

// times is the panel of each dispatch's time.
type times struct {
	compute.Timings
	lines  []overlay.Line
	readAt time.Time
}

func (t *times) read(fill func(*compute.Timings), now time.Time, atOnce bool) {
	if !atOnce && now.Sub(t.readAt) < timesPeriod {
		return
	}
	if fill(&t.Timings); t.Plan == nil {
		return
	}
	t.lines, t.readAt = nil, now
	for i, step := range t.Plan.Steps {
		t.lines = append(t.lines, timeLine(stepName(step), t.Steps[i], overlay.Plain))
	}
	t.lines = append(t.lines, timeLine("total", t.Total(), overlay.Selected))
}

// stepName adds the effects that are fused into a dispatch, but not the conversions.
func stepName(step compute.Step) string {
	var names []string
	for _, name := range slices.Concat(step.Loaded, strings.Split(step.Name, "+"), step.Stored) {
		if _, err := passes.Lookup(name); (err == nil || strings.Contains(step.Name, name)) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if text := []rune(strings.Join(names, "+")); len(text) > stepColumns {
		return string(text[:stepColumns-1]) + "…"
	}
	return strings.Join(names, "+")
}

func timeLine(name string, d time.Duration, style overlay.Style) overlay.Line {
	return overlay.Line{Text: fmt.Sprintf("%-*s %7.2f ms", stepColumns, name, d.Seconds()*1000), Style: style}
}
