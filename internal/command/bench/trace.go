package bench

import (
	"encoding/json"
	"io"
	"time"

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

// A span is a sample, or a frame with its transfers.
type span struct {
	name          string
	start, length time.Duration
	parts         []part
}

type part struct {
	name, category string
	length         time.Duration
	bytes          int64
}

// note adds a span that ends now.
func (r *Report) note(name string, start time.Time, parts []part) {
	r.timeline = append(r.timeline, span{name, start.Sub(r.began), time.Since(start), parts})
}

// Trace writes the spans in the order that they ran, for Perfetto. Within a sample lie the dispatches of its mean
// frame. Their lengths are measured, and they are put end to end, since the device's clock is not the CPU's.
func (r *Report) Trace(w io.Writer) error {
	events := []event{}
	var free int64
	for _, s := range r.timeline {
		at, first := max(s.start.Microseconds(), free), len(events)
		add := func(p part) {
			about := details{1000 * p.length.Seconds(), p.bytes}
			events = append(events, event{p.name, p.category, "X", at, p.length.Microseconds(), 1, 1, about})
		}
		add(part{s.name, "frame", s.length, 0})
		for _, p := range s.parts {
			add(p)
			at += p.length.Microseconds()
		}
		whole := &events[first]
		whole.Duration = max(whole.Duration, at-whole.Start)
		free = whole.Start + whole.Duration
	}
	return json.NewEncoder(printable.JSON(w)).Encode(struct {
		Events []event `json:"traceEvents"`
		Unit   string  `json:"displayTimeUnit"`
	}{events, "ms"})
}
