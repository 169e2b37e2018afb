//go:build cgo

package main

// // With -static, the DLL needs none of MinGW's beside it.
// #cgo windows LDFLAGS: -static -lpthread
// #include "support.h"
import "C"

import (
	"cmp"
	"fmt"
	"sync"
	"unsafe"
)

// A handle is a number that C holds as a pointer. None is used twice, so a stale one is always detected.
type handle uintptr

type opaque interface {
	*C.vkfx_device | *C.vkfx_chain | *C.vkfx_program | *C.vkfx_image | *C.vkfx_job
}

func handleOf[H opaque](h H) handle { return *(*handle)(unsafe.Pointer(&h)) }

// An object is what a handle stands for.
type object interface{ close() error }

type entry struct {
	object
	owner handle // destroying the owner destroys this too
}

var objects = struct {
	sync.RWMutex
	all  map[handle]entry
	last handle
}{all: map[handle]entry{}, last: 0x7fc0 << 48} // not a valid address, so dereferencing a handle crashes at once

// create gives C a handle for what build makes, or NULL.
func create[H opaque](into *H, owner handle, build func() (object, error)) C.vkfx_result {
	return guard(func() error {
		if err := put(into, nil); err != nil {
			return err
		}
		made, err := build()
		if err != nil {
			return err
		}
		objects.Lock()
		defer objects.Unlock()
		for h, e := range objects.all {
			if e.object == made {
				return put((*handle)(unsafe.Pointer(into)), h)
			}
		}
		objects.last += 16
		objects.all[objects.last] = entry{made, owner}
		return put((*handle)(unsafe.Pointer(into)), objects.last)
	})
}

// find returns the object of a handle, if that is of the kind.
func find[T object](h handle, kind string) (T, error) {
	objects.RLock()
	defer objects.RUnlock()
	e, live := objects.all[h]
	found, ok := e.object.(T)
	switch {
	case ok:
		return found, nil
	case h == 0:
		return found, fmt.Errorf("%w: the %s is null", errHandle, kind)
	case live:
		return found, fmt.Errorf("%w: it is of another kind than %s", errHandle, kind)
	}
	return found, fmt.Errorf("%w: the %s was destroyed, or never made", errHandle, kind)
}

// use guards work on the object of a handle.
func use[T object](h handle, kind string, work func(T) error) C.vkfx_result {
	return guard(func() error {
		found, err := find[T](h, kind)
		if err != nil {
			return err
		}
		return work(found)
	})
}

// destroy closes an object, after all that it owns.
func destroy(h handle) (err error) {
	objects.Lock()
	e, live := objects.all[h]
	delete(objects.all, h)
	var owned []handle
	for other, candidate := range objects.all {
		if candidate.owner == h {
			owned = append(owned, other)
		}
	}
	objects.Unlock()
	for _, other := range owned {
		err = cmp.Or(err, destroy(other))
	}
	if !live {
		return err
	}
	return cmp.Or(err, e.close())
}
