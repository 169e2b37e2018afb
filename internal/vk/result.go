package vk

import (
	"strconv"
	"sync/atomic"
)

// Error gives the specification's name for the result.
func (r Result) Error() string {
	if name, ok := resultNames[r]; ok {
		return name
	}
	return "VkResult " + strconv.Itoa(int(r))
}

// Intercept lets a test see every call by name before it is made. A result
// other than Success is returned to the caller in place of making the call.
var Intercept atomic.Pointer[func(command string) Result]
