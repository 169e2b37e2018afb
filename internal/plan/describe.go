package plan

import (
	"cmp"
	"slices"
	"strings"
)

// describe returns a step for each dispatch, with its names and the resources that it touches.
func describe(dispatches []*dispatch, virtual, resources []Resource, physical map[int]int) []Step {
	steps := make([]Step, len(dispatches))
	writtenDirectly := map[int]bool{}
	for i, d := range dispatches {
		s := &steps[i]
		var effects []string
		list := func(names []string, calls []call) []string {
			for _, c := range calls {
				name := c.Name
				if c.Kind == RememberNode {
					name = "remember"
				}
				if name != "" {
					names = append(names, name)
				}
				if name != "" && !c.Inline {
					effects = append(effects, name)
				}
			}
			return names
		}
		for _, source := range d.sources {
			s.Loaded = list(s.Loaded, source.pending)
		}
		s.Stored = list(nil, d.stored)
		if d.suffix != "" {
			effects = append(effects, d.suffix)
		}
		s.Name, s.Kernel = cmp.Or(d.Name, strings.Join(effects, "+"), "copy"), d.Shader.Name
		s.Relay = d.copies && len(effects) == 0 && writtenDirectly[d.sources[0].resource] && virtual[d.target().resource].Role == Output
		for _, w := range d.writes {
			writtenDirectly[w.resource] = !d.Shader.Builtin && d.direct(w.binding)
		}

		reads, writes := d.resources()
		for _, r := range reads {
			if virtual[r].Role == Stored {
				s.Writes = appendNew(s.Writes, physical[r])
			} else {
				s.Reads = appendNew(s.Reads, physical[r])
			}
		}
		for _, w := range writes {
			s.Writes = appendNew(s.Writes, physical[w])
		}
		for _, r := range slices.Concat(reads, writes) {
			s.Bytes += bytesOf(virtual, r, &resources[physical[r]])
		}
		if target := d.target(); target != nil && virtual[target.resource].Plane != 0 {
			s.Name += "." + virtual[target.resource].planeName()
		}
	}
	return steps
}

// bytesOf is how much of its memory a virtual resource takes.
func bytesOf(virtual []Resource, r int, memory *Resource) int64 {
	if virtual[r].Packing == InPlane {
		shape, _ := planeShape(virtual, r)
		return int64(shape.Width) * int64(shape.Rows)
	}
	_, bytes := memory.Describe()
	return bytes
}
