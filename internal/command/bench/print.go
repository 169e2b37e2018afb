package bench

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/internal/printable"
)

// Table writes the report for a person.
func (r *Report) Table(w io.Writer) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(t, "%s, %s; %s frames, %d timed", r.Device.Name, r.Device.Driver, r.Format, r.Frames)
	if r.Tuned {
		fmt.Fprint(t, "; as vkfx tune set it")
	}
	fmt.Fprintln(t)
	for _, result := range r.Results {
		fmt.Fprintf(t, "\n%s at %dx%d\n", printable.Line(result.Label), result.Width, result.Height)
		fmt.Fprintln(t, "  DISPATCH\tMEDIAN ms\tP95 ms\tSPREAD\tMB\tGB/s\tx COPY\t"+buildHeadings(result.Steps[0].Build))
		for _, row := range result.rows() {
			fmt.Fprintf(t, "  %s\t%.3f\t%.3f\t%.0f%%\t%.1f\t%.1f\t%.2f\t%s\n",
				printable.Line(row.Name), row.Median, row.P95, 100*row.Spread,
				float64(row.Bytes)/1e6, row.GBps, row.CopyRatio, buildCells(row.Build))
		}
		fmt.Fprintf(t, "  upload %.3f ms, download %.3f ms, wall %.3f ms (%.1f frames/s); a copy takes %.3f ms\n",
			result.Upload.Median, result.Download.Median, result.Wall.Median, ratio(1000, result.Wall.Median), result.Copy.Median)
	}
	for _, c := range r.Comparisons {
		fmt.Fprintf(t, "\nat %dx%d, %s takes %.3fx the time of %s (%.3f to %.3f at 99.9%%); %s\n",
			c.Width, c.Height, printable.Line(c.Label), c.Ratio.Median, printable.Line(c.Against),
			c.Ratio.Low, c.Ratio.High, c.text())
	}
	return t.Flush()
}

func buildHeadings(b *planview.Build) string {
	if _, known := b.Registers(); known {
		return "COMPILE ms\tREGISTERS"
	}
	return "COMPILE ms"
}

func buildCells(b *planview.Build) string {
	if b == nil {
		return ""
	} else if count, known := b.Registers(); known {
		return fmt.Sprintf("%.1f\t%g", b.Milliseconds, count)
	}
	return fmt.Sprintf("%.1f", b.Milliseconds)
}

func (d Difference) text() string {
	if d.Largest == nil {
		return "the pictures differ in size"
	}
	psnr := math.Inf(1)
	if d.PSNR != nil {
		psnr = *d.PSNR
	}
	return fmt.Sprintf("pixels differ by up to %.2f/255, with a PSNR of %.1f dB", *d.Largest, psnr)
}

func (r *Result) rows() []Row { return append(slices.Clip(r.Steps), r.Total) }

// In a benchmark's name a space ends the name, a slash starts a part, and a dash
// before digits gives the processor count.
var benchmarkName = strings.NewReplacer("/", "|", "-", "_")

// GoLines writes a line for each timed frame, as benchstat reads them.
func (r *Report) GoLines(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "device: %s\ndriver: %s\nformat: %s\n", r.Device.Name, r.Device.Driver, r.Format)
	for _, result := range r.Results {
		name := benchmarkName.Replace(printable.Line(strings.Join(strings.Fields(result.Label), "_")))
		for i, ms := range result.Total.samples {
			fmt.Fprintf(&b, "BenchmarkChain/chain=%s/size=%dx%d 1 %.0f ns/op %.1f MB/s %.0f wall-ns/op\n",
				name, result.Width, result.Height, 1e6*ms, ratio(float64(result.Total.Bytes)/1e3, ms), 1e6*result.Wall.samples[i])
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}
