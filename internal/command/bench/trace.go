package bench

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/vkfx/vkfx/internal/printable"
)

// An event is a span in Chrome's trace format, whose times are microseconds.
type event struct {
	Name     string  `json:"name"`
	Category string  `json:"cat"`
	Phase    string  `json:"ph"`
	Start    int64   `json:"ts"`
	Duration int64   `json:"dur"`
	Process  int     `json:"pid"`
	Thread   int     `json:"tid"`
	Details  details `json:"args"`
}

type details struct {
	Milliseconds float64 `json:"ms"`
	Bytes        int64   `json:"bytes,omitempty"`
}

// Trace writes each timed frame as a span, in the order that they ran, for Perfetto.
// Within it lie its upload, dispatches and download. Their lengths are measured, and they
// are put end to end, since the device's clock is not the CPU's.
func (r *Report) Trace(w io.Writer) error {
	events := []event{}
	var free int64
	for _, f := range r.timeline {
		at := max(f.start.Microseconds(), free)
		frame, result := len(events), f.result
		add := func(name, category string, ms float64, bytes int64) {
			events = append(events, event{name, category, "X", at, int64(1000 * ms), 1, 1, details{ms, bytes}})
			if category != "frame" {
				at += int64(1000 * ms)
			}
		}
		add(fmt.Sprintf("%s at %dx%d", result.Label, result.Width, result.Height), "frame", result.Wall.samples[f.round], 0)
		add("upload", "copy", result.Upload.samples[f.round], 0)
		for _, step := range result.Steps {
			add(step.Name, "dispatch", step.samples[f.round], step.Bytes)
		}
		add("download", "copy", result.Download.samples[f.round], 0)
		e := &events[frame]
		e.Duration = max(e.Duration, at-e.Start)
		free = e.Start + e.Duration
	}
	return json.NewEncoder(printable.JSON(w)).Encode(struct {
		Events []event `json:"traceEvents"`
		Unit   string  `json:"displayTimeUnit"`
	}{events, "ms"})
}
