package view

import (
	"slices"
	"time"

	"github.com/vkfx/vkfx/internal/command/view/overlay"
	"github.com/vkfx/vkfx/internal/command/view/screen"
)

const (
	// histogramPeriod keeps playback from painting the overlay for every frame.
	histogramPeriod                 = 100 * time.Millisecond
	histogramColumns, histogramRows = stepColumns + 11, 6
)

// A histogram is the panel of the result's levels.
type histogram struct {
	shown  bool
	counts screen.Histogram
	readAt time.Time
	// awaited is how many more frames must be drawn before the device hands over the last result's counts.
	awaited int
}

// take keeps the latest counts, if they are due.
func (h *histogram) take(latest screen.Histogram, now time.Time, atOnce bool) {
	h.awaited = max(h.awaited-1, 0)
	if atOnce || now.Sub(h.readAt) >= histogramPeriod {
		h.counts, h.readAt = latest, now
	}
}

// spikes is how many of the tallest bars may run off the top, so that clipping or a flat area does not hide the rest.
const spikes = 12

func (h *histogram) lines() []overlay.Line {
	var plot overlay.Plot
	for channel := range h.counts {
		plot.Bars[channel] = smoothed(h.counts[channel][:])
	}
	all := slices.Concat(plot.Bars[:]...)
	slices.Sort(all)
	top := 1.1 * max(all[len(all)-1-spikes], 1)
	for _, bars := range plot.Bars {
		for i := range bars {
			bars[i] /= top
		}
	}
	return plot.Lines(target(histogramPlot, 0), histogramColumns, histogramRows)
}

// smoothed hides the comb that stretching 8-bit levels leaves. Black and white stay apart, since they show clipping.
func smoothed(counts []uint32) []float64 {
	last := len(counts) - 1
	bars := make([]float64, len(counts))
	bars[0], bars[last] = float64(counts[0]), float64(counts[last])
	for level := 1; level < last; level++ {
		for i, weight := range [...]float64{1, 2, 3, 2, 1} {
			bars[level] += weight / 9 * float64(counts[min(max(level+i-2, 1), last-1)])
		}
	}
	return bars
}
