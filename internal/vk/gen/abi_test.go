package main

import (
	"slices"
	"testing"
)

func TestCommandsThatPuregoWouldCallWronglyAreRefused(t *testing.T) {
	r := &registry{Types: []typeDef{{Category: "handle", Name: "VkImage"}, {Category: "enum", Name: "VkFilter"}}}
	count, enum := declaration{Type: "uint32_t"}, declaration{Type: "VkFilter"}
	pointer, handle := declaration{Type: "uint32_t", Text: "const * "}, declaration{Type: "VkImage"}
	onStack := func(params ...declaration) []declaration {
		return append(slices.Repeat([]declaration{count}, registerArguments), params...)
	}
	for _, c := range []struct {
		name     string
		params   []declaration
		callable bool
	}{
		{"only registers", onStack(), true},
		{"as vkCmdPipelineBarrier", onStack(count, pointer), true},
		{"narrow ones apart", onStack(handle, enum, declaration{Type: "VkDeviceSize"}, count), true},
		{"two counts in a row", onStack(count, count), false},
		{"an enum after a count", onStack(pointer, count, enum, pointer), false},
		{"a float", []declaration{{Type: "float"}}, false},
		{"a pointer to floats", []declaration{{Type: "float", Text: "*"}}, true},
		{"too many", slices.Repeat([]declaration{pointer}, maxArguments+1), false},
	} {
		err := r.checkCallable(command{Params: c.params})
		if (err == nil) != c.callable {
			t.Errorf("%s: callable should be %v, and the error is %v", c.name, c.callable, err)
		}
	}
}
