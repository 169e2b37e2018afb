// Package planview prints a compiled plan as text, JSON or Graphviz.
package planview

import (
	"encoding/json"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/printable"
)

func names(p *compute.Plan, resources []int) []string {
	all := make([]string, len(resources))
	for i, r := range resources {
		all[i] = name(p.Resources[r])
	}
	return all
}

// name tells apart resources that share a name, as a chain's input and output do.
func name(r compute.Resource) string {
	prefix := map[compute.Role]string{
		compute.Input: "in:", compute.Output: "out:", compute.HistoryRead: "last:", compute.HistoryWrite: "next:",
	}
	return prefix[r.Role] + printable.Line(r.Name)
}

// work lists what a step does, in order, with its kernel in brackets.
func work(s compute.Step) string {
	return printable.Line(strings.Join(slices.Concat(s.Loaded, []string{"[" + s.Kernel + "]"}, s.Stored), " > "))
}

func mebibytes(n int64) string { return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20)) }

func extent(r compute.Resource) string {
	if r.Size == (image.Point{}) {
		return fmt.Sprintf("%d bytes", r.Bytes)
	}
	return fmt.Sprintf("%dx%d", r.Size.X, r.Size.Y)
}

// Text writes the plan as tables and a summary. builds may be nil.
func Text(w io.Writer, p *compute.Plan, builds []Build) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(t, "#\tDISPATCH\tWAITS\tREADS\tWRITES\tGROUPS\tWORK")
	for i, s := range p.Steps {
		waits := "-"
		if s.Barrier {
			waits = "barrier"
		}
		fmt.Fprintf(t, "%d\t%s\t%s\t%s\t%s\t%dx%d\t%s\n", i+1, printable.Line(s.Name), waits,
			strings.Join(names(p, s.Reads), " "), strings.Join(names(p, s.Writes), " "), s.Groups.X, s.Groups.Y, work(s))
	}
	fmt.Fprintln(t, "\nIMAGE\tSIZE\tFORMAT\tMEMORY")
	for _, r := range p.Resources {
		fmt.Fprintf(t, "%s\t%s\t%s\t%s\n", name(r), extent(r), r.Format, mebibytes(r.Bytes))
	}
	writeBuilds(t, builds)
	fmt.Fprintf(t, "\ndispatches: %d, barriers between them: %d, transient memory: %s\n", len(p.Steps), p.Barriers(),
		mebibytes(p.Bytes(compute.Transient)))
	return t.Flush()
}

type jsonPlan struct {
	Dispatches     int         `json:"dispatches"`
	Barriers       int         `json:"barriers"`
	TransientBytes int64       `json:"transient_bytes"`
	HistoryBytes   int64       `json:"history_bytes"`
	Steps          []jsonStep  `json:"steps"`
	Images         []jsonImage `json:"images"`
}

type jsonStep struct {
	Name    string   `json:"name"`
	Kernel  string   `json:"kernel"`
	Loaded  []string `json:"fused_on_load"`
	Stored  []string `json:"fused_on_store"`
	Reads   []int    `json:"reads"` // indexes into images
	Writes  []int    `json:"writes"`
	Groups  [2]int   `json:"groups"`
	Barrier bool     `json:"barrier_before"`
	Bytes   int64    `json:"bytes"`
	*Build
}

type jsonImage struct {
	Name   string `json:"name"`
	Role   string `json:"role"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Format string `json:"format"`
	Bytes  int64  `json:"bytes"`
}

// JSON writes the plan as one object. builds may be nil.
func JSON(w io.Writer, p *compute.Plan, builds []Build) error {
	out := jsonPlan{
		Dispatches: len(p.Steps), Barriers: p.Barriers(), TransientBytes: p.Bytes(compute.Transient),
		HistoryBytes: p.Bytes(compute.HistoryRead) + p.Bytes(compute.HistoryWrite) + p.Bytes(compute.Stored),
	}
	for _, s := range p.Steps {
		out.Steps = append(out.Steps, jsonStep{
			s.Name, s.Kernel, append([]string{}, s.Loaded...), append([]string{}, s.Stored...),
			s.Reads, s.Writes, [2]int{s.Groups.X, s.Groups.Y}, s.Barrier, s.Bytes, nil,
		})
	}
	for i := range builds {
		out.Steps[i].Build = &builds[i]
	}
	for _, r := range p.Resources {
		out.Images = append(out.Images, jsonImage{r.Name, r.Role.String(), r.Size.X, r.Size.Y, r.Format, r.Bytes})
	}
	encoder := json.NewEncoder(printable.JSON(w))
	encoder.SetIndent("", "  ")
	return encoder.Encode(out)
}

// In a quoted string, Graphviz reads backslash escapes and HTML entities.
var dotText = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// Dot writes the plan for Graphviz. Each write of an image is a node of its own,
// so that reuse makes no cycle, and a dispatch that waits has a double border.
func Dot(w io.Writer, p *compute.Plan) error {
	var b strings.Builder
	b.WriteString("digraph plan {\n\tnode [fontname=\"sans-serif\"];\n")
	latest := map[int]string{}
	declare := func(r, step int) string {
		res := p.Resources[r]
		latest[r] = fmt.Sprintf("image%d_%d", r, step)
		fmt.Fprintf(&b, "\t%s [label=\"%s\\n%s %s\"];\n", latest[r], dotText.Replace(name(res)), extent(res), res.Format)
		return latest[r]
	}
	for i, s := range p.Steps {
		borders := 1
		if s.Barrier {
			borders = 2
		}
		fmt.Fprintf(&b, "\tstep%d [shape=box, peripheries=%d, label=\"%s\\n%s\"];\n",
			i, borders, dotText.Replace(printable.Line(s.Name)), dotText.Replace(work(s)))
		for _, r := range s.Reads {
			if latest[r] == "" {
				declare(r, i)
			}
			fmt.Fprintf(&b, "\t%s -> step%d;\n", latest[r], i)
		}
		for _, r := range s.Writes {
			written := declare(r, i)
			fmt.Fprintf(&b, "\tstep%d -> %s;\n", i, written)
		}
	}
	_, err := io.WriteString(w, b.String()+"}\n")
	return err
}
