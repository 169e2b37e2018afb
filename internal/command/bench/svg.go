package bench

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/vkfx/vkfx/internal/printable"
)

const (
	chartWidth = 900
	margin     = 16
	barWidth   = 560 // of the longest
	rowHeight  = 44
	barHeight  = 18
)

var barColors = []string{"#3b6ea5", "#6fa3d6"}

func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(printable.Line(text))) // a Builder does not fail
	return b.String()
}

// SVG draws a bar for each result, split by dispatch, with a mark at the time of a copy. Those that
// were timed together are ranked.
func (r *Report) SVG(w io.Writer) error {
	var results []*Result
	for _, field := range r.fields {
		results = append(results, ranked(field)...)
	}
	longest := 0.0
	for _, result := range ran(results) {
		longest = max(longest, result.Total.Median, result.Copy.Median)
	}
	scale := ratio(barWidth, longest)

	var b strings.Builder
	height := 60 + rowHeight*len(results)
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	line(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="sans-serif" font-size="13">`, chartWidth, height)
	line(`<rect width="%d" height="%d" fill="white"/>`, chartWidth, height)
	line(`<text x="%d" y="22" font-weight="bold">%s</text>`, margin, escape(r.Device.Name+", "+r.Device.Driver))
	line(`<text x="%d" y="40" fill="#555">Median device time, split by dispatch. The red mark is a plain copy.</text>`, margin)
	for i, result := range results {
		top, x, sum := 72+rowHeight*i, float64(margin), 0.0
		line(`<text x="%d" y="%d">%s</text>`, margin, top-5, escape(result.name()))
		if result.Times == nil {
			line(`<text x="%d" y="%d" fill="#c0392b">%s</text>`, margin, top+14, escape(result.Error))
			continue
		}
		// This shows where the driver cannot time the dispatches.
		line(`<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/>`,
			margin, top, result.Total.Median*scale, barHeight, barColors[0])
		for _, step := range result.Steps {
			sum += step.Median
		}
		for j, step := range result.Steps {
			width := ratio(step.Median, sum) * result.Total.Median * scale
			line(`<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"><title>%s: %.3f ms</title></rect>`,
				x, top, width, barHeight, barColors[j%len(barColors)], escape(step.Name), step.Median)
			x += width
		}
		x = margin + result.Total.Median*scale
		mark := margin + result.Copy.Median*scale
		line(`<rect x="%.1f" y="%d" width="2" height="%d" fill="#c0392b"/>`, mark-1, top-2, barHeight+4)
		line(`<text x="%.1f" y="%d">%s</text>`, max(x, mark)+8, top+14, result.caption())
	}
	_, err := io.WriteString(w, b.String()+"</svg>\n")
	return err
}

func (r *Result) caption() string {
	text := fmt.Sprintf("%.3f ms, %.2fx copy", r.Total.Median, r.Total.CopyRatio)
	if r.Standing != nil && r.Rank > 1 {
		text += fmt.Sprintf(", %.2fx the fastest", r.Ratio.Median)
	}
	return text
}
