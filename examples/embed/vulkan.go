//go:build cgo

package main

/*
#cgo !windows LDFLAGS: -lvulkan
#cgo windows LDFLAGS: -lvulkan-1
#include <vulkan/vulkan.h>
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"
)

const forever = ^C.uint64_t(0) // as a timeout

// errOutOfDate means that the window changed under the swapchain, so the frame must be tried again.
var errOutOfDate = errors.New("the swapchain is out of date")

func check(doing string, result C.VkResult) error {
	switch {
	case result == C.VK_ERROR_OUT_OF_DATE_KHR:
		return errOutOfDate
	case result < 0:
		return fmt.Errorf("%s: VkResult %d", doing, result)
	}
	return nil
}

// enumerate makes the two calls of a Vulkan query: for the count, and for the items.
func enumerate[T comparable](doing string, query func(*C.uint32_t, *T) C.VkResult) ([]T, error) {
	var n C.uint32_t
	if err := check(doing, query(&n, nil)); err != nil || n == 0 {
		return nil, err
	}
	items := make([]T, n)
	err := check(doing, query(&n, &items[0]))
	return items[:n], err
}

// pinned returns a C array of the values, which lasts until Unpin. cgo requires
// that of Go memory which a struct passed to C points to.
func pinned[T comparable](pins *runtime.Pinner, values ...T) *T {
	if len(values) == 0 {
		return nil
	}
	pins.Pin(&values[0])
	return &values[0]
}

func cString(pins *runtime.Pinner, s string) *C.char {
	return (*C.char)(unsafe.Pointer(pinned(pins, []byte(s+"\x00")...)))
}

func cStrings(pins *runtime.Pinner, list ...string) **C.char {
	var pointers []*C.char
	for _, s := range list {
		pointers = append(pointers, cString(pins, s))
	}
	return pinned(pins, pointers...)
}

func hasExtension(list []C.VkExtensionProperties, name string) bool {
	return slices.ContainsFunc(list, func(e C.VkExtensionProperties) bool { return C.GoString(&e.extensionName[0]) == name })
}

// An owner destroys its objects, the newest first.
type owner struct{ destroyers []func() }

// own is check for a call that makes an object.
func (o *owner) own(doing string, result C.VkResult, destroy func()) error {
	err := check(doing, result)
	if err == nil {
		o.onClose(destroy)
	}
	return err
}

func (o *owner) onClose(destroy func()) { o.destroyers = append(o.destroyers, destroy) }

func (o *owner) close() {
	for _, destroy := range slices.Backward(o.destroyers) {
		destroy()
	}
	o.destroyers = nil
}
