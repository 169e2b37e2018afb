package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/view/overlay"
	"github.com/vkfx/vkfx/passes"
)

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
