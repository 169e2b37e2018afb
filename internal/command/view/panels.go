package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/command/view/overlay"
	"github.com/vkfx/vkfx/internal/command/view/screen"
	"github.com/vkfx/vkfx/internal/printable"
	"github.com/vkfx/vkfx/passes"
)

// paint brings the overlay up to date, and with it what lies under the mouse.
func (v *Viewer) paint() {
	if img, changed := v.painter.Draw(v.content()); changed {
		v.pendingOverlay = img
	}
}

// divider is the window's column at which the result begins.
func (v *Viewer) divider() int {
	visible := v.visibleArea()
	return visible.Min.X + int(math.Round(v.split*float64(visible.Dx())))
}

func (v *Viewer) content() overlay.Content {
	c, columns := overlay.Content{Size: v.size, Picture: v.visibleArea(), Split: v.divider()}, v.painter.Columns(v.size)
	if v.panels {
		// The status has a fixed height, so that the tools stay where they are.
		c.Chain, c.Tools = v.chainLines(), v.toolLines(columns)
		c.Status = string([]rune(fmt.Sprintf("%-*s", columns, cmp.Or(v.status, v.hint())))[:columns])
	}
	if v.panels && v.timed {
		c.Times = v.times.lines
	}
	if v.menu {
		c.Help = menuLines(columns)
	} else if v.help {
		c.Help = helpLines()
	}
	if err := v.Session.Err(); err != nil {
		c.Status, c.Failed = printable.Line(usage.Explain(err)), true
	}
	return c
}

// hint describes what is under the mouse, or else the selected field.
func (v *Viewer) hint() string {
	hit, _ := v.painter.At(v.mouse.at)
	stack := v.Session.Stack()
	fields, field := stack.Fields(), stack.Field
	switch {
	case !v.mouse.inside:
	case v.reading != "":
		return v.reading
	case hit.Kind == toolButton:
		return tools[hit.Index].help
	case hit.Kind == effectChoice:
		return edit.Addable()[hit.Index].Summary
	case hit.Kind == fieldControl && hit.Index < len(fields):
		field = hit.Index
	}
	if len(fields) == 0 {
		return "H for help"
	}
	return "H for help | " + fields[field].Label + ": " + fields[field].Help
}

// readingOf formats the values under the mouse.
func readingOf(both [2]screen.Reading) string {
	words := []string{fmt.Sprintf("%d,%d:", both[0].At.X, both[0].At.Y)}
	for i, r := range both {
		if i > 0 {
			words = append(words, "→")
		}
		for _, value := range r.Values {
			words = append(words, strconv.FormatFloat(value, 'g', 5, 32))
		}
	}
	return strings.Join(words, " ")
}

// The columns of a field's label and of its control.
const labelColumns, controlColumns = 14, 20

func (v *Viewer) chainLines() (lines []overlay.Line) {
	s := v.Session.Stack()
	dragged := v.mouse.held != 0 && v.mouse.dragged.Kind == itemName && v.mouse.edited
	for i, it := range s.Items {
		if heading := s.Heading(i); heading != "" {
			lines = append(lines, overlay.Text(heading, overlay.Dim))
		}
		mark, style := "■ ", overlay.Plain
		if it.Off {
			mark, style = "□ ", overlay.Dim
		}
		if i == s.At {
			style = overlay.Selected
		}
		cell := func(kind int, text string) overlay.Cell {
			return overlay.Cell{Text: text, Style: style, Target: target(kind, i)}
		}
		name := fmt.Sprintf("%-*s", labelColumns+controlColumns-6, it.Name())
		lines = append(lines, overlay.Line{cell(itemSwitch, mark), cell(itemName, name),
			cell(itemUp, " ▲"), cell(itemDown, " ▼"), cell(itemRemove, " ×")})
		if i == s.At && !dragged {
			lines = append(lines, fieldLines(s)...)
		}
	}
	return append(lines, v.buttons(addTool, addTool+1))
}

func fieldLines(s edit.Stack) (lines []overlay.Line) {
	for i, f := range s.Fields() {
		label := overlay.Cell{Text: fmt.Sprintf("  %-*s", labelColumns, f.Label)}
		if i == s.Field {
			label.Style = overlay.Selected
		}
		value := fmt.Sprintf(" %-*.*s", controlColumns-1, controlColumns-1, f.Value)
		control := overlay.Cell{Text: value, Target: target(fieldControl, i), Boxed: true}
		switch f.Control() {
		case edit.List:
			control.Text = fmt.Sprintf("◄ %-*.*s►", controlColumns-3, controlColumns-3, f.Value)
		case edit.Switch:
			state := cmp.Or(map[string]string{"0": "off", "1": "on"}[f.Value], f.Value)
			control.Text, control.Fill = fmt.Sprintf(" %-*s", controlColumns-1, state), f.Place()
		case edit.Slider:
			control.Fill = f.Place()
		}
		lines = append(lines, overlay.Line{label, control})
	}
	return lines
}

func menuLines(columns int) []overlay.Line {
	var cells []overlay.Cell
	for i, info := range edit.Addable() {
		cells = append(cells, overlay.Cell{Text: fmt.Sprintf("%-12s", info.Name), Target: target(effectChoice, i), Boxed: true})
	}
	slices.SortFunc(cells, func(a, b overlay.Cell) int { return cmp.Compare(a.Text, b.Text) })
	return overlay.Flowed(cells, min(columns, 52))
}

func helpLines() (lines []overlay.Line) {
	add := func(keys, help string) {
		lines = append(lines, overlay.Text(fmt.Sprintf("%-14s %s", keys, help), overlay.Plain))
	}
	add("Drag", "move the split, a slider or an effect")
	add("Right drag", "move the picture; on a slider, reset it")
	add("Wheel", "zoom; on a slider, fine steps")
	for _, b := range bindings {
		var names []string
		for _, key := range b.keys {
			names = append(names, strings.ToUpper(string(key[:1]))+string(key[1:]))
		}
		add(strings.Join(names, ", "), b.help)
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
	fill(&t.Timings)
	if t.Plan == nil {
		return
	}
	t.lines, t.readAt = nil, now
	var sum time.Duration
	for i, step := range t.Plan.Steps {
		// Neighbours of one name, such as a bloom's levels, share a line.
		sum += t.Steps[i]
		if i+1 == len(t.Steps) || stepName(t.Plan.Steps[i+1]) != stepName(step) {
			t.lines, sum = append(t.lines, timeLine(stepName(step), sum, overlay.Plain)), 0
		}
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
	return overlay.Text(fmt.Sprintf("%-*s %7.2f ms", stepColumns, name, d.Seconds()*1000), style)
}
