package planview

import (
	"errors"

	"github.com/vkfx/vkfx/compute"
)

// Suppose plans a graph as if each further input that it needs were like the colour.
func Suppose(build func(*compute.Graph), l compute.Layout, o compute.Options) (*compute.Plan, error) {
	inputs := compute.Layouts{compute.Color: l}
	for {
		plan, err := compute.Compile(build, inputs, o)
		missing, ok := errors.AsType[*compute.MissingInputError](err)
		if !ok {
			return plan, err
		}
		inputs[missing.Name] = l
	}
}
