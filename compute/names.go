package compute

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/plan"
)

// This file matches the names that a caller gives with those of its graph.

// usualInputs may be given to any graph, so that a host need not know which of them its effects read.
var usualInputs = []string{Color, "depth", "mask", "motion", "normal", "overlay", "reactive"}

// findInput returns one of the caller's inputs, and notes that the graph knows its name.
func (g *Graph) findInput(name string) (exec.Port, bool) {
	if !slices.Contains(g.asked, name) {
		g.asked = append(g.asked, name)
	}
	return exec.FindPort(g.frame.Inputs, name)
}

// checkInputs refuses an input that the graph has not asked about, since it is most likely misspelt.
func (g *Graph) checkInputs() {
	for i := range g.frame.Inputs {
		if name := g.frame.Inputs[i].Name; !slices.Contains(usualInputs, name) && !slices.Contains(g.asked, name) {
			g.Fail(fmt.Errorf("the graph has no input %q: the names are %s", name, listed(slices.Concat(usualInputs, g.asked))))
		}
	}
}

// Wants reports whether an output has anywhere to go. Only a host's can lack that, since frames are made as needed.
func (g *Graph) Wants(output string) bool {
	_, given := exec.FindPort(g.frame.Outputs, output)
	return given || g.options.Slots == 0 || len(g.frame.Outputs) == 0
}

// addNamedOutputs makes an output of each image from [Graph.Name] that the caller asks for.
func (g *Graph) addNamedOutputs() {
	for i := 0; i < len(g.frame.Outputs) && g.err == nil; i++ {
		name := g.frame.Outputs[i].Name
		if g.frame.Find(plan.OutputNode, name) != 0 {
			continue
		}
		if img, found := lastNamed(g.named, name); found {
			g.Output(name, img)
		} else {
			g.Fail(fmt.Errorf("the graph has no output %q: the names are %s", name, listed(g.outputNames())))
		}
	}
}

func (g *Graph) outputNames() (names []string) {
	if !g.Wants(Color) {
		names = append(names, Color)
	}
	for i := range g.frame.Shape.Nodes {
		if n := &g.frame.Shape.Nodes[i]; n.Kind == plan.OutputNode {
			names = append(names, n.Name)
		}
	}
	for _, n := range g.named {
		names = append(names, n.name)
	}
	return names
}

func listed(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}
