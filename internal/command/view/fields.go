package view

import (
	"cmp"
	"fmt"
	"image/color"
	"path/filepath"
	"slices"

	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/command/view/overlay"
)

// palette is the swatches under a colour's sliders.
var palette = [controlColumns / 2]color.NRGBA{
	{0, 0, 0, 255}, {128, 128, 128, 255}, {255, 255, 255, 255}, {255, 0, 0, 255}, {255, 165, 0, 255},
	{255, 255, 0, 255}, {0, 128, 0, 255}, {0, 255, 255, 255}, {0, 0, 255, 255}, {255, 0, 255, 255},
}

// fieldLines has the controls of the selected effect.
func (v *Viewer) fieldLines(s edit.Stack) (lines []overlay.Line) {
	fields := s.Fields()
	for i, f := range fields {
		if isCurve(f) {
			if i == slices.IndexFunc(fields, isCurve) {
				lines = append(lines, v.graphLines(fields, s.Field)...)
			}
			continue
		}
		label := overlay.Cell{Text: fmt.Sprintf("  %-*s", labelColumns, f.Label), Target: target(fieldLabel, i)}
		if i == s.Field {
			label.Style = overlay.Selected
		}
		lines = append(lines, overlay.Line{label, controlOf(f, i)})
		if c, ok := f.Color(); ok && (i+1 == len(fields) || fields[i+1].Param().Name != f.Param().Name) {
			lines = append(lines, swatchLine(c, i))
		}
	}
	return lines
}

func controlOf(f edit.Field, index int) overlay.Cell {
	text, control := f.Value, overlay.Cell{Target: target(fieldControl, index), Boxed: true}
	switch f.Control() {
	case edit.List:
		control.Text = fmt.Sprintf("◄ %-*.*s►", controlColumns-3, controlColumns-3, f.Value)
		return control
	case edit.Switch:
		text, control.Fill = cmp.Or(map[string]string{"0": "off", "1": "on"}[f.Value], f.Value), f.Place()
	case edit.Slider:
		control.Fill = f.Place()
	case edit.Typed, edit.Curve:
		if f.Param().IsPath && f.Param().Value != "" {
			text = filepath.Base(f.Value)
		}
	}
	control.Text = " " + padded(text, controlColumns-1)
	return control
}

// swatchLine shows a colour, and others to choose from.
func swatchLine(c color.NRGBA, field int) overlay.Line {
	own := overlay.Cell{Text: padded("", labelColumns-2), Swatch: c, Target: target(fieldLabel, field)}
	line := overlay.Line{{Text: "  "}, own, {Text: "  "}}
	for i, choice := range palette {
		line = append(line, overlay.Cell{Text: "  ", Swatch: choice, Target: target(paletteColor, field*len(palette)+i)})
	}
	return line
}
