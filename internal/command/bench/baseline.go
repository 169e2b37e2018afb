package bench

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/files/textfile"
)

const maxBaselineBytes = 256 << 20

// A Baseline is what a comparison needs of an earlier report's JSON.
type Baseline struct {
	Version int `json:"version"`
	Device  struct {
		Name string `json:"name"`
		Type string `json:"type"`
	} `json:"device"`
	Format  string        `json:"format"`
	Results []baselineRow `json:"results"`

	path string
}

type baselineRow struct {
	Label  string `json:"chain"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Error  string `json:"error"`
	Total  struct {
		CopyRatio float64 `json:"copy_ratio"`
	} `json:"total"`
	CopyNoise float64 `json:"copy_ratio_noise"`
}

// A Change is a chain's time over that of its row in a baseline, both measured in plain copies.
type Change struct {
	Label  string `json:"chain"`
	Was    string `json:"was"` // the baseline's chain
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Ratio  Ratio  `json:"ratio"`
}

// ReadBaseline reads what vkfx bench --json wrote.
func ReadBaseline(path string) (*Baseline, error) {
	text, err := textfile.Read(path, maxBaselineBytes)
	if err != nil {
		return nil, err
	}
	b := &Baseline{path: path}
	err = json.Unmarshal(text, b)
	b.Results = slices.DeleteFunc(b.Results, func(row baselineRow) bool { return row.Error != "" })
	lacksTime := func(row baselineRow) bool { return row.Total.CopyRatio <= 0 || row.CopyNoise < 0 }
	switch {
	case b.Version > reportVersion:
		return nil, fmt.Errorf("the baseline %s has version %d, and this vkfx reads up to %d", path, b.Version, reportVersion)
	case err != nil:
		return nil, fmt.Errorf("the baseline %s is damaged: %w", path, err)
	case b.Version < 1:
		return nil, fmt.Errorf("the baseline %s has no version: make it with vkfx bench --json", path)
	case b.Device.Type == "" || len(b.Results) == 0 || slices.ContainsFunc(b.Results, lacksTime):
		return nil, fmt.Errorf("the baseline %s is damaged: it lacks the device's type, or a result's ratio to a copy", path)
	}
	return b, nil
}

// Suits refuses a run whose ratios to a copy mean something else than the baseline's.
func (b *Baseline) Suits(info device.Info, c Config) error {
	if b.Device.Type != info.Type.String() {
		return fmt.Errorf("the baseline %s is from another kind of device: %s is %s, and %s is %v",
			b.path, b.Device.Name, b.Device.Type, info.Name, info.Type)
	}
	if format := c.Layout.Format.String(); b.Format != format {
		return fmt.Errorf("the baseline %s is of %s frames, and these are %s", b.path, b.Format, format)
	}
	return nil
}

// Compare adds a change to the report for each result that has a row in the baseline, and warns of the others.
func (b *Baseline) Compare(r *Report, warn func(message string)) error {
	rows, alone := slices.Clone(b.Results), len(b.Results) == 1 && len(r.Results) == 1
	var unpaired []string
	for _, now := range r.Results {
		at := slices.IndexFunc(rows, func(row baselineRow) bool {
			return alone || row.Label == now.Label && row.Width == now.Width && row.Height == now.Height
		})
		switch {
		case at < 0 && now.Times != nil:
			unpaired = append(unpaired, now.name())
		case at < 0:
		case now.Times == nil:
			r.broken = append(r.broken, now)
			warn(fmt.Sprintf("%s ran in the baseline, and now fails", now.name()))
		default:
			r.Changes = append(r.Changes, Change{now.Label, rows[at].Label, now.Width, now.Height, rows[at].changeTo(now)})
			rows = slices.Delete(rows, at, at+1)
		}
	}
	if len(r.Changes) == 0 {
		return fmt.Errorf("the baseline %s has no row for any of these chains and sizes, such as %s", b.path, unpaired[0])
	}
	for _, name := range unpaired {
		warn("the baseline has no row for " + name)
	}
	return nil
}

// changeTo widens the ratio by the noise of both runs.
func (row baselineRow) changeTo(now *Result) Ratio {
	median, widening := now.Total.CopyRatio/row.Total.CopyRatio, (1+now.CopyNoise)*(1+row.CopyNoise)
	return Ratio{median, median / widening, median * widening}
}
