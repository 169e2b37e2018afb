package compute

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/internal/plan"
)

// A port is a named input or output.
type port struct {
	name string
	Layout
	host  hostForm
	depth mgl32.Vec4 // the numbers of OpDepth, for a host's depth attachment
}

func (p port) planned() plan.Port {
	p.Nits, p.MotionScale = Nits{}, [2]float32{} // they are only numbers
	return plan.Port{Layout: p.Layout, Host: p.host.planned()}
}

// ports are what a frame is given, each in the order of their names.
type ports struct{ inputs, outputs []port }

func (p *ports) set(from ports) {
	p.inputs, p.outputs = append(p.inputs[:0], from.inputs...), append(p.outputs[:0], from.outputs...)
}

func (p *ports) equal(other ports) bool {
	return slices.Equal(p.inputs, other.inputs) && slices.Equal(p.outputs, other.outputs)
}

func (p *ports) setLayouts(inputs, outputs Layouts) {
	p.inputs, p.outputs = layoutPorts(p.inputs[:0], inputs), layoutPorts(p.outputs[:0], outputs)
}

func layoutPorts(ports []port, layouts Layouts) []port {
	for name, l := range layouts {
		ports = append(ports, port{name: name, Layout: l})
	}
	return sorted(ports)
}

func framePorts(ports []port, frames Frames) []port {
	for name, f := range frames {
		ports = append(ports, port{name: name, Layout: f.Layout})
	}
	return sorted(ports)
}

func sorted(ports []port) []port {
	slices.SortFunc(ports, func(a, b port) int { return cmp.Compare(a.name, b.name) })
	return ports
}

func findPort(ports []port, name string) (port, bool) {
	for _, p := range ports {
		if p.name == name {
			return p, true
		}
	}
	return port{}, false
}

// checkOutputs refuses an output that the caller gave and the builder did not make.
func (g *Graph) checkOutputs() error {
	for _, out := range g.outputs {
		if g.find(plan.OutputNode, out.name) == 0 {
			return fmt.Errorf("the graph has no output %q", out.name)
		}
	}
	return nil
}
