package view

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/command/view/overlay"
)

const (
	graphRows    = 17 // which makes the graph square
	graphSamples = 273
)

var channelInks = map[string]color.NRGBA{"red": {255, 96, 88, 255}, "green": {88, 216, 104, 255}, "blue": {96, 152, 255, 255}}

func inkOf(curve edit.Field) color.NRGBA {
	if ink, ok := channelInks[curve.Label]; ok {
		return ink
	}
	return color.NRGBA{240, 240, 240, 255}
}

func isCurve(f edit.Field) bool { return f.Control() == edit.Curve }

// graphLines shows all of an effect's curves in one graph, with a tab for each.
func (v *Viewer) graphLines(fields []edit.Field, selected int) []overlay.Line {
	active := selected
	if !isCurve(fields[active]) {
		active = slices.IndexFunc(fields, isCurve)
	}
	plot := &overlay.Plot{Traces: []overlay.Trace{{Ys: []float64{0, 1}, Color: color.NRGBA{255, 255, 255, 32}}}}
	var tabs []overlay.Cell
	for i, f := range fields {
		if !isCurve(f) {
			continue
		}
		tab, faint := overlay.Cell{Text: " " + f.Label + " ", Target: target(curveTab, i), Boxed: true}, inkOf(f)
		faint.A = 110
		if i == active {
			tab.Fill = 1
		} else if f.Param().Value != "" {
			plot.Traces = append(plot.Traces, overlay.Trace{Ys: f.Samples(graphSamples), Color: faint})
		}
		tabs = append(tabs, tab)
	}
	curve := fields[active]
	plot.Traces = append(plot.Traces, overlay.Trace{Ys: curve.Samples(graphSamples), Color: inkOf(curve)})
	held := v.pointUnderMouse(curve)
	for i, p := range curve.Points() {
		plot.Handles = append(plot.Handles, overlay.Handle{At: p, Active: i == held})
	}
	const columns = labelColumns + 2 + controlColumns
	text := overlay.Cell{Text: " " + padded(curve.Value, columns-1), Target: target(fieldLabel, active), Boxed: true}
	if active == selected {
		text.Style = overlay.Selected
	}
	rows := min(max(v.painter.Rows(v.size)/2, 4), graphRows)
	graph := plot.Lines(target(curveGraph, active), columns, rows)
	return slices.Concat(overlay.Flowed(tabs, columns), graph, []overlay.Line{{text}})
}

// pointUnderMouse returns the index of the curve's point that the mouse holds or is near, or -1.
func (v *Viewer) pointUnderMouse(curve edit.Field) int {
	if v.mouse.held != 0 && v.mouse.dragged.Kind == curveGraph {
		return v.mouse.point
	}
	hit, _ := v.painter.At(v.mouse.at)
	if hit.Kind != curveGraph || !v.mouse.inside {
		return -1
	}
	return v.nearestPoint(curve, hit.Square)
}

func (v *Viewer) nearestPoint(curve edit.Field, square overlay.Square) int {
	nearest, reach := -1, 2*v.slop()
	for i, p := range curve.Points() {
		if distance := square.Pixel(p).Sub(mgl64.Vec2{float64(v.mouse.at.X), float64(v.mouse.at.Y)}).Len(); distance <= reach {
			nearest, reach = i, distance
		}
	}
	return nearest
}

// pressGraph takes hold of a point of the selected curve, or of a new one. The right button removes one.
func (v *Viewer) pressGraph(stack edit.Stack, right bool) {
	m, s := &v.mouse, v.Session
	s.Move(stack)
	curve, _ := stack.Selected()
	at := m.dragged.Square.Value(m.at)
	m.point, m.grip = v.nearestPoint(curve, m.dragged.Square), mgl64.Vec2{}
	switch {
	case right:
		if m.held = 0; m.point >= 0 {
			s.Edit(stack.RemovePoint(m.point))
		}
	case m.point >= 0:
		m.grip = curve.Points()[m.point].Sub(at)
	default:
		added, index, err := stack.AddPoint(at)
		if m.point, m.edited = index, s.Edit(added, err); err != nil {
			m.held = 0
		}
	}
}

func (v *Viewer) graphHint(hit overlay.Hit) string {
	at := hit.Square.Value(v.mouse.at)
	return fmt.Sprintf("%.3f → %.3f | click to add a point, drag to move one, right-click to remove one",
		mgl64.Clamp(at[0], 0, 1), mgl64.Clamp(at[1], 0, 1))
}
