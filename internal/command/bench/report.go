package bench

import (
	"fmt"
	"slices"
	"time"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/planview"
)

// reportVersion is that of a report's JSON, which users keep as baselines.
const reportVersion = 1

// A Report is everything that one run measured.
type Report struct {
	Version     int          `json:"version"`
	Device      device.Info  `json:"device"`
	Format      string       `json:"format"`
	Frames      int          `json:"frames"` // the most samples that a result has
	Results     []*Result    `json:"results"`
	Comparisons []Comparison `json:"comparisons,omitempty"`
	Changes     []Change     `json:"baseline,omitempty"`
	Tuned       bool         `json:"tuned"` // whether the subjects had what vkfx tune stored
	Sweep       bool         `json:"sweep"`
	Separates   bool         `json:"dispatches_timed"` // whether the driver's timestamps tell dispatches apart

	fields   [][]*Result // those that were timed together, at one size
	broken   []*Result   // those that ran in the baseline, and now fail
	began    time.Time
	timeline []span
}

// A Result is one subject at one size.
type Result struct {
	Label  string `json:"chain"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Error  string `json:"error,omitempty"` // why a variant could not run

	*Times
	*Standing
}

// Times are those of a subject that ran.
type Times struct {
	Steps       []Row     `json:"dispatches"`
	Total       Row       `json:"total"`
	Samples     []float64 `json:"samples_ms"`            // of the total, in the order that they were taken
	Repetitions int       `json:"repetitions"`           // the frames in each sample
	Noise       float64   `json:"noise"`                 // of the total's median
	CopyNoise   float64   `json:"copy_ratio_noise"`      // of the total's ratio to a copy
	Copy        Stat      `json:"copy"`                  // the fastest copy dispatch, timed in the same rounds
	Relay       *Stat     `json:"output_copy,omitempty"` // the copy after a shader without vkfx.glsl, which is not in the total

	Upload   Stat    `json:"upload"`
	Download Stat    `json:"download"`
	Wall     Stat    `json:"wall"`                 // of one frame, with its upload and download
	Stream   float64 `json:"stream_fps,omitempty"` // with those overlapped
}

// A Standing compares a result with those that it was timed with.
type Standing struct {
	Rank  int   `json:"rank"`  // from 1
	Ratio Ratio `json:"ratio"` // to the fastest

	Difference // from the first
}

// A Row is the device's time for a dispatch, or for all of them.
type Row struct {
	Name string `json:"name"`
	Stat
	Bytes           int64   `json:"bytes"`
	GBps            float64 `json:"gb_per_s"`
	CopyRatio       float64 `json:"copy_ratio"`
	*planview.Build         // of a dispatch
}

// A Comparison is the device time of a subject, or of a sweep's fastest variant, over that of a rival.
type Comparison struct {
	Label   string `json:"chain"`
	Against string `json:"against"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	Ratio   Ratio  `json:"ratio"`

	Difference // of the rival's picture from the first subject's
}

func (r *Result) name() string { return fmt.Sprintf("%s at %dx%d", r.Label, r.Width, r.Height) }

func (t *Times) rows() []Row { return append(slices.Clip(t.Steps), t.Total) }

// Numbered adds a number to a name that an earlier item has.
func Numbered[T any](name string, earlier []T, nameOf func(T) string) string {
	free := name
	for n := 2; slices.ContainsFunc(earlier, func(item T) bool { return nameOf(item) == free }); n++ {
		free = fmt.Sprintf("%s #%d", name, n)
	}
	return free
}

// registers returns the most that any dispatch takes, if the driver tells.
func (t *Times) registers() (most float64, known bool) {
	for _, row := range t.Steps {
		count, told := row.Registers()
		most, known = max(most, count), known || told
	}
	return most, known
}

// ran returns the results that have times.
func ran(results []*Result) []*Result {
	return slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return r.Times == nil })
}

// ranked returns results that were timed together from the fastest to the slowest, and then those that failed.
func ranked(field []*Result) []*Result {
	rank := func(r *Result) int {
		if r.Standing == nil {
			return len(field) + 1
		}
		return r.Rank
	}
	return slices.SortedStableFunc(slices.Values(field), func(a, b *Result) int { return rank(a) - rank(b) })
}
