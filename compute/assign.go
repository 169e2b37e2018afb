package compute

import (
	"slices"
	"strconv"

	"github.com/vkfx/vkfx/device"
)

// assignImages gives each transient a format, and an image that is dead by then
// if one matches. Whole images are reused, never overlapping memory, so that
// validation can check the result. Resources that no step uses are dropped.
func (p *Plan) assignImages(g *Graph) {
	lastUse := map[int]int{}
	for i := range p.Steps {
		for _, r := range p.Steps[i].resources() {
			lastUse[*r] = i
		}
	}

	virtual := p.Resources
	p.Resources = nil
	placed := map[int]int{}
	var busyUntil []int
	transients := 0
	for i := range p.Steps {
		s := &p.Steps[i]
		for _, r := range s.resources() {
			if _, ok := placed[*r]; !ok {
				wanted := virtual[*r].withFormat(g.wide)
				at := 0
				for at < len(p.Resources) && (!g.Optimized() || busyUntil[at] >= i || !p.Resources[at].canHold(wanted)) {
					at++
				}
				if at == len(p.Resources) {
					if wanted.Role == Transient {
						transients++
						wanted.Name = "t" + strconv.Itoa(transients)
					}
					p.Resources, busyUntil = append(p.Resources, wanted), append(busyUntil, 0)
				}
				placed[*r], busyUntil[at] = at, lastUse[*r]
			}
		}
		for _, r := range s.resources() {
			*r = placed[*r]
		}
		for _, hook := range s.hooks {
			for j, h := range hook {
				if h.operand != none {
					hook[j].operand = placed[h.operand]
				}
			}
		}
		s.Reads, s.Writes = distinct(s.images[:]...), distinct(s.target, s.history)
	}
}

// resources points at each resource that the step binds.
func (w *work) resources() []*int {
	var all []*int
	for i := range w.images {
		all = append(all, &w.images[i])
	}
	return slices.DeleteFunc(append(all, &w.target, &w.history), func(r *int) bool { return *r == none })
}

func distinct(resources ...int) []int {
	var kept []int
	for _, r := range resources {
		if r != none && !slices.Contains(kept, r) {
			kept = append(kept, r)
		}
	}
	return kept
}

func (r Resource) withFormat(wide bool) Resource {
	switch {
	case r.Role == Input || r.Role == Output:
		r.Format, r.Bytes = r.layout.Format.String(), int64(r.layout.Bytes())
		if r.layout.host.image != 0 {
			r.Format, r.Bytes = r.image.String(), int64(r.Size.X*r.Size.Y*r.image.Size())
		}
		return r
	case r.Role != Transient:
	case r.data:
		r.image = device.R32F
	case wide:
		r.image = device.RGBA32F
	default:
		r.image = device.RGBA16F
	}
	r.Format, r.Bytes = r.image.String(), int64(r.Size.X)*int64(r.Size.Y)*int64(r.image.Size())
	return r
}

func (r Resource) canHold(other Resource) bool {
	return r.Role == Transient && other.Role == Transient && r.Size == other.Size && r.image == other.image
}
