package planview

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/opaque"
)

// A Build is what a driver made of one step. Steps with one pipeline have the same.
type Build struct {
	Milliseconds float64            `json:"compile_ms"`
	Statistics   map[string]float64 `json:"stats,omitempty"`
}

// BuildOn is [Suppose] on a device, which builds each step's pipeline and runs nothing.
func BuildOn(
	dev *device.Device, build func(*compute.Graph), l compute.Layout, o compute.Options,
) (*compute.Plan, []Build, error) {
	program, err := compute.Load(dev, build, o)
	if err != nil {
		return nil, nil, err
	}
	defer program.Close()
	plan, err := suppose(l, program.Plan)
	if err != nil {
		return nil, nil, err
	}
	builds, err := Builds(dev, plan)
	return plan, builds, err
}

// Builds are those of a plan that a program has on the device.
func Builds(dev *device.Device, plan *compute.Plan) (builds []Build, err error) {
	builds = make([]Build, len(plan.Steps))
	for i := range builds {
		if builds[i], err = buildOf(dev, &plan.Steps[i]); err != nil {
			return nil, err
		}
	}
	return builds, nil
}

// registerNames are what Mesa's Radeon driver, NVIDIA's, AMD's and Mesa's for Intel and
// Adreno call an invocation's registers.
var registerNames = []string{"VGPRs", "Register Count", "resourceUsage.numUsedVgprs", "Max live registers", "Registers used"}

// Registers returns an invocation's registers, if the driver tells.
func (b *Build) Registers() (count float64, known bool) {
	for _, name := range registerNames {
		if count, known = b.Statistics[name]; known {
			break
		}
	}
	return count, known
}

// buildOf finds the pipeline that a program has built, since a device shares equal ones.
func buildOf(dev *device.Device, s *compute.Step) (Build, error) {
	step := opaque.Open(s)
	pipeline := gpu.Of(dev).Pipeline(step.Key(), step.Link)
	defer pipeline.Release()
	if err := pipeline.Wait(context.Background()); err != nil {
		return Build{}, err
	}
	statistics, err := pipeline.Statistics()
	return Build{float64(pipeline.CompileTime().Microseconds()) / 1000, statistics}, err
}

// writeBuilds writes a table with a column for each step, since drivers have many figures.
func writeBuilds(w io.Writer, builds []Build) {
	if len(builds) == 0 {
		return
	}
	row := func(name string, cell func(i int) float64) {
		fmt.Fprint(w, "\n", name)
		for i := range builds {
			fmt.Fprint(w, "\t", strconv.FormatFloat(cell(i), 'f', -1, 64))
		}
	}
	row("DISPATCH", func(i int) float64 { return float64(i + 1) })
	row("compile ms", func(i int) float64 { return builds[i].Milliseconds })
	for _, name := range slices.Sorted(maps.Keys(builds[0].Statistics)) {
		row(name, func(i int) float64 { return builds[i].Statistics[name] })
	}
	fmt.Fprintln(w)
}

// Suppose plans a graph as if each auxiliary input that it needs, or is offered, were like the colour.
func Suppose(build func(*compute.Graph), l compute.Layout, o compute.Options, offered ...string) (*compute.Plan, error) {
	return suppose(l, func(inputs compute.Layouts) (*compute.Plan, error) {
		for _, name := range offered {
			inputs[name] = l
		}
		return compute.Compile(build, inputs, o)
	})
}

func suppose(l compute.Layout, compile func(compute.Layouts) (*compute.Plan, error)) (*compute.Plan, error) {
	inputs := compute.Layouts{compute.Color: l}
	for {
		plan, err := compile(inputs)
		missing, ok := errors.AsType[*compute.MissingInputError](err)
		if !ok {
			return plan, err
		}
		inputs[missing.Name] = l
	}
}
