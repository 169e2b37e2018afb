package planview

import (
	"errors"

	"github.com/vkfx/vkfx/compute"
)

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
