package view

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/command/view/overlay"
	"github.com/vkfx/vkfx/internal/command/view/screen"
	"github.com/vkfx/vkfx/internal/printable"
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
		c.Status = string([]rune(fmt.Sprintf("%-*s", columns, cmp.Or(v.status, v.history.progress(), v.hint())))[:columns])
	}
	if v.panels && v.histogram.shown && v.data.Name() == "" {
		c.Meters = v.histogram.lines()
	}
	if v.panels && v.timed {
		c.Meters = append(c.Meters, v.times.lines...)
	}
	if v.dialog != nil {
		c.Dialog = v.dialog.lines(grid{min(columns, dialogColumns), v.painter.Rows(v.size)})
	} else if v.help {
		c.Dialog = helpLines()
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
	case v.dialog != nil:
		return "Esc cancels"
	case !v.mouse.inside:
	case v.reading != "" && v.focusing():
		return v.reading + " | click to focus here"
	case v.reading != "":
		return v.reading
	case hit.Kind == toolButton:
		return tools[hit.Index].help
	case hit.Kind == curveGraph:
		return v.graphHint(hit)
	case hit.Kind == histogramPlot:
		return "the result's red, green and blue, from black to white"
	case hit.Kind == fieldLabel:
		return "click to type a value"
	case hit.Kind == fieldControl && hit.Index < len(fields):
		field = hit.Index
	}
	if len(fields) == 0 {
		return "H for help"
	}
	if v.focusing() && fields[field].Label == focusParam {
		return "H for help | click the picture to set the focus"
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
			lines = append(lines, v.fieldLines(s)...)
		}
	}
	return append(lines, v.buttons(addTool, addTool+1))
}

func helpLines() (lines []overlay.Line) {
	add := func(keys, help string) {
		lines = append(lines, overlay.Text(fmt.Sprintf("%-14s %s", keys, help), overlay.Plain))
	}
	add("Click", "type a parameter; add a point; focus dof")
	add("Drag", "move the split, a slider, a point or an effect")
	add("Right drag", "pan; reset a slider; remove a point")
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
