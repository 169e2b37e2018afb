package plan

import "slices"

// placeBarriers puts one barrier before each step that has a hazard with a step
// since the last. A barrier covers all memory: drivers make it no dearer than a
// list of images, and it settles every earlier hazard at once.
func placeBarriers(p *Plan, onlyOnHazard bool) {
	read, written := make([]bool, len(p.Resources)), make([]bool, len(p.Resources))
	wasWritten := func(r int) bool { return written[r] }
	// An output that is also an input is one image under two names.
	wasTouched := func(r int) bool { return written[r] || read[r] || p.Resources[r].Port.Host.Shared }
	for i := range p.Steps {
		s := &p.Steps[i]
		hazard := slices.ContainsFunc(s.Reads, wasWritten) || slices.ContainsFunc(s.Writes, wasTouched)
		if s.Barrier = i > 0 && (hazard || !onlyOnHazard); s.Barrier {
			clear(read)
			clear(written)
		}
		for _, r := range s.Reads {
			read[r] = true
		}
		for _, r := range s.Writes {
			written[r] = true
		}
	}
}
