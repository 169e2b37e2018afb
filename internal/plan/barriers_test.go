package plan

import (
	"slices"
	"testing"
)

func TestABarrierComesBeforeEachHazardAndNoOther(t *testing.T) {
	step := func(read, write int) Step { return Step{Reads: []int{read}, Writes: []int{write}} }
	for name, c := range map[string]struct {
		steps []Step
		want  []int
	}{
		"reads alone":          {[]Step{step(0, 1), step(0, 2)}, nil},
		"read after write":     {[]Step{step(0, 1), step(0, 2), step(1, 3)}, []int{2}},
		"write after read":     {[]Step{step(0, 1), step(2, 0)}, []int{1}},
		"write after write":    {[]Step{step(0, 1), step(0, 1)}, []int{1}},
		"one settles them all": {[]Step{step(0, 1), step(0, 2), step(1, 3), step(2, 0)}, []int{2}},
		"the input's image":    {[]Step{step(0, 1), step(2, 4)}, []int{1}},
	} {
		p := &Plan{Resources: []Resource{4: {Port: Port{Host: Host{Shared: true}}}}, Steps: c.steps}
		placeBarriers(p, true)
		var got []int
		for i, s := range p.Steps {
			if s.Barrier {
				got = append(got, i)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: barriers before %v, want %v", name, got, c.want)
		}
		placeBarriers(p, false)
		if p.Steps[0].Barrier || !p.Steps[1].Barrier {
			t.Errorf("%s: without optimizing, got %+v", name, p.Steps)
		}
	}
}
