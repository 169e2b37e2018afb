package view

import (
	"cmp"
	"fmt"
	"math"

	"github.com/vkfx/vkfx/internal/command/view/overlay"
)

// A tool is a button along the bottom. The right button runs it backwards, where that means anything.
type tool struct {
	label func(v *Viewer) string
	help  string
	act   func(v *Viewer, back bool)
}

func fixed(text string) func(*Viewer) string { return func(*Viewer) string { return text } }

// The first tool stands in the chain's panel, and those from the second to firstGeneral beside the time.
const addTool, firstGeneral = 0, 4

var tools = []tool{
	{fixed("+ add an effect"), "search effects, presets, tables and shaders", func(v *Viewer, _ bool) { v.openSearch() }},
	{fixed("◄"), "go a frame back", func(v *Viewer, _ bool) { v.stepBy(-1) }},
	{(*Viewer).playLabel, "play or pause", func(v *Viewer, _ bool) { v.playing = !v.playing }},
	{fixed("►"), "go a frame on", func(v *Viewer, _ bool) { v.stepBy(1) }},
	{fixed("undo"), "take back the last edit", func(v *Viewer, _ bool) { v.Session.Undo(false) }},
	{fixed("redo"), "make it again", func(v *Viewer, _ bool) { v.Session.Undo(true) }},
	{fixed("save look"), "save the effects as a preset for vkfx apply -p", func(v *Viewer, _ bool) {
		_ = v.savePreset() // the status line has the error
	}},
	{fixed("save frame"), "save the result as a picture", func(v *Viewer, _ bool) { v.fetching = true }},
	{(*Viewer).zoomLabel, "fit the picture, or show it at its own size", func(v *Viewer, _ bool) { v.toggleZoom() }},
	{(*Viewer).viewLabel, "show an input or a named pass", func(v *Viewer, back bool) { v.Session.CycleView(direction(back)) }},
}

func (v *Viewer) playLabel() string { return map[bool]string{false: "play ", true: "pause"}[v.playing] }
func (v *Viewer) viewLabel() string { return "view: " + cmp.Or(v.Session.current.viewed, "result") }

func (v *Viewer) zoomLabel() string {
	return fmt.Sprintf("%4.0f%%", 100*math.Exp2(v.viewport.stops-v.nativeZoom()))
}

func (v *Viewer) buttons(from, to int) (cells []overlay.Cell) {
	for i := from; i < to; i++ {
		cells = append(cells, overlay.Cell{Text: " " + tools[i].label(v) + " ", Target: target(toolButton, i), Boxed: true})
	}
	return cells
}

func (v *Viewer) toolLines(columns int) (lines []overlay.Line) {
	if v.Player.Animated {
		const buttonColumns = 16
		p, width := v.picture, max(min(columns-buttonColumns, 100), 8)
		position := fmt.Sprintf(" frame %d, %.2f s", p.At+1+p.Clock.Offset, p.Clock.Seconds)
		bar := overlay.Cell{Text: fmt.Sprintf("%-*s", width, position)}
		if p.Count > 1 {
			bar.Target, bar.Boxed, bar.Fill = target(timeBar, 0), true, min(float64(p.At)/float64(p.Count-1), 1)
		}
		lines = overlay.Flowed(append(v.buttons(addTool+1, firstGeneral), bar), columns)
	}
	return append(lines, overlay.Flowed(v.buttons(firstGeneral, len(tools)), columns)...)
}
