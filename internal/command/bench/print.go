package bench

import (
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/internal/printable"
)

// Table writes the report for a person.
func (r *Report) Table(w io.Writer) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(t, "%s, %s; %s frames", r.Device.Name, r.Device.Driver, r.Format)
	if r.Tuned {
		fmt.Fprint(t, "; as vkfx tune set it")
	}
	fmt.Fprintln(t)
	if !r.Separates {
		fmt.Fprintln(t, "This driver's timestamps cannot separate dispatches, so there are only totals, from the CPU's clock.")
	}
	for _, field := range r.fields {
		detailed := field
		if r.Sweep {
			detailed = ranked(field)[:1]
		}
		if r.Sweep || len(field) > 2 {
			writeRanking(t, field)
		}
		for _, result := range detailed {
			r.writeDispatches(t, result)
		}
	}
	if len(r.Comparisons)+len(r.Changes) > 0 {
		fmt.Fprintln(t)
	}
	for _, c := range r.Comparisons {
		fmt.Fprintf(t, "at %dx%d, %s takes %s", c.Width, c.Height, printable.Line(c.Label), c.Ratio.of(c.Against))
		if !r.Sweep {
			fmt.Fprint(t, "; ", c.text())
		}
		fmt.Fprintln(t)
	}
	for _, c := range r.Changes {
		fmt.Fprintf(t, "at %dx%d, %s takes %s\n", c.Width, c.Height, printable.Line(c.Label), c.Ratio.of("its baseline"))
	}
	return t.Flush()
}

func (r Ratio) of(other string) string {
	return fmt.Sprintf("%.3fx the time of %s (%.3f to %.3f at 99.9%%)", r.Median, printable.Line(other), r.Low, r.High)
}

func (r *Report) writeDispatches(w io.Writer, result *Result) {
	fmt.Fprintf(w, "\n%s\n", printable.Line(result.name()))
	fmt.Fprintln(w, "  DISPATCH\tMEDIAN ms\tP95 ms\tSPREAD\tMB\tGB/s\tx COPY\t"+buildHeadings(result.Steps[0].Build))
	for _, row := range result.rows() {
		if name := printable.Line(row.Name); r.Separates || row.Build == nil {
			fmt.Fprintf(w, "  %s\t%.3f\t%.3f\t%.0f%%\t%.1f\t%.1f\t%.2f\t%s\n", name, row.Median, row.P95, 100*row.Spread,
				float64(row.Bytes)/1e6, row.GBps, row.CopyRatio, buildCells(row.Build))
		} else {
			fmt.Fprintf(w, "  %s\t\t\t\t%.1f\t\t\t%s\n", name, float64(row.Bytes)/1e6, buildCells(row.Build))
		}
	}
	fmt.Fprintf(w, "  the total is within %.1f%%, from %d samples (frames in each: %d); a copy takes %.3f ms\n",
		100*result.Noise, len(result.Samples), result.Repetitions, result.Copy.Median)
	if result.Relay != nil && r.Separates {
		fmt.Fprintf(w, "  not counted: %.3f ms to copy the shader's own image to the output\n", result.Relay.Median)
	}
	fmt.Fprintf(w, "  upload %.3f ms, download %.3f ms, latency %.3f ms",
		result.Upload.Median, result.Download.Median, result.Wall.Median)
	if result.Stream > 0 {
		fmt.Fprintf(w, "; a stream sustains %.1f frames/s", result.Stream)
	}
	fmt.Fprintln(w)
}

// writeRanking puts the chain last, where its length moves no other column.
func writeRanking(w io.Writer, field []*Result) {
	first := ran(field)[0]
	fmt.Fprintf(w, "\nat %dx%d, with pictures compared to that of %s\n", first.Width, first.Height, printable.Line(first.Label))
	fmt.Fprintln(w, "  RANK\tMEDIAN ms\tx FASTEST\tBOUNDS\tx COPY\tREGISTERS\tDIFFERENCE\tCHAIN")
	for _, r := range ranked(field) {
		if r.Times == nil {
			fmt.Fprintf(w, "  -\t\t\t\t\t\t\t%s fails: %s\n", printable.Line(r.Label), printable.Line(r.Error))
			continue
		}
		registers, difference := "-", "size"
		if count, known := r.registers(); known {
			registers = fmt.Sprint(count)
		}
		if r.Largest != nil {
			difference = fmt.Sprintf("%.2f", *r.Largest)
		}
		fmt.Fprintf(w, "  %d\t%.3f\t%.3f\t%.3f to %.3f\t%.2f\t%s\t%s\t%s\n", r.Rank, r.Total.Median, r.Ratio.Median,
			r.Ratio.Low, r.Ratio.High, r.Total.CopyRatio, registers, difference, printable.Line(r.Label))
	}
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

// In a benchmark's name a space ends the name, a slash starts a part, and a dash
// before digits gives the processor count.
var benchmarkName = strings.NewReplacer("/", "|", "-", "_")

// GoLines writes a line for each sample, as benchstat reads them.
func (r *Report) GoLines(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "device: %s\ndriver: %s\nformat: %s\n", r.Device.Name, r.Device.Driver, r.Format)
	for _, result := range ran(r.Results) {
		name := benchmarkName.Replace(printable.Line(strings.Join(strings.Fields(result.Label), "_")))
		for i, ms := range result.Total.samples {
			fmt.Fprintf(&b, "BenchmarkChain/chain=%s/size=%dx%d 1 %.0f ns/op %.1f MB/s",
				name, result.Width, result.Height, 1e6*ms, ratio(float64(result.Total.Bytes)/1e3, ms))
			if i < len(result.Wall.samples) {
				fmt.Fprintf(&b, " %.0f wall-ns/op", 1e6*result.Wall.samples[i])
			}
			b.WriteString("\n")
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}
