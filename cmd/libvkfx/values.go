//go:build cgo

package main

// #include "support.h"
import "C"

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/vkfx/vkfx/compute"
)

// This file carries structs, text and constants between C and Go.

var errNewer = errors.New("the struct sets a member that this version of vkfx lacks")

const maxStructSize = 1 << 16

// firstSize returns the size that a struct had in the first version of the header.
func firstSize[T any](p *T) int {
	switch any(p).(type) {
	case *C.vkfx_binding:
		return int(unsafe.Offsetof(C.vkfx_binding{}.chroma))
	case *C.vkfx_frame:
		return int(unsafe.Offsetof(C.vkfx_frame{}.next_output))
	case *C.vkfx_device_params:
		return int(unsafe.Offsetof(C.vkfx_device_params{}.no_disk_cache))
	case *C.vkfx_host:
		return int(unsafe.Offsetof(C.vkfx_host{}.features))
	}
	return int(unsafe.Sizeof(*p))
}

// sizeOf returns the size that a struct's first member states.
func sizeOf[T any](p *T) (int, error) {
	if p == nil {
		return 0, wrongf("a struct is null")
	}
	size := int(*(*C.size_t)(unsafe.Pointer(p)))
	if size < firstSize(p) || size > maxStructSize {
		return 0, wrongf("a struct's size is %d, not %d: begin it with VKFX_INIT", size, unsafe.Sizeof(*p))
	}
	return size, nil
}

// element returns entry i of an array of structs, to which another version of the header may have given another size.
func element[T any](first *T, i int) (*T, error) {
	size, err := sizeOf(first)
	if err != nil {
		return nil, err
	}
	return (*T)(unsafe.Add(unsafe.Pointer(first), i*size)), nil
}

// given copies an [element] that the host has filled. Members that its header lacks are zero.
func given[T any](first *T, i int) (value T, err error) {
	p, err := element(first, i)
	if err != nil {
		return value, err
	}
	size, err := sizeOf(p)
	if err != nil {
		return value, err
	}
	hosts := unsafe.Slice((*byte)(unsafe.Pointer(p)), size)
	known := copy(unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value)), hosts)
	if slices.ContainsFunc(hosts[known:], func(b byte) bool { return b != 0 }) {
		return value, errNewer
	}
	return value, nil
}

// optional is given for a struct whose absence means its defaults.
func optional[T any](p *T) (defaults T, err error) {
	if p == nil {
		return defaults, nil
	}
	return given(p, 0)
}

// put stores a result.
func put[T any](into *T, value T) error {
	if into == nil {
		return wrongf("the place for a result is null")
	}
	*into = value
	return nil
}

// borrowed returns C's text without a copy, so it must not outlive the call.
func borrowed(text *C.char) string {
	length := 0
	for text != nil && *(*byte)(unsafe.Add(unsafe.Pointer(text), length)) != 0 {
		length++
	}
	return unsafe.String((*byte)(unsafe.Pointer(text)), length)
}

func copied(text *C.char) string { return strings.Clone(borrowed(text)) }

func required(text *C.char, what string) (string, error) {
	if text == nil {
		return "", wrongf("%s is null", what)
	}
	return copied(text), nil
}

// putText fills an array with as many whole characters as fit.
func putText(into []C.char, text string) {
	end := min(len(text), len(into)-1)
	for end < len(text) && end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	into[copy(unsafe.Slice((*byte)(unsafe.Pointer(&into[0])), end), text)] = 0
}

// interned holds the strings and lists that C may keep for ever. Each is allocated once.
var interned = struct {
	sync.Mutex
	texts map[string]*C.char
	lists map[string]**C.char
}{texts: map[string]*C.char{}, lists: map[string]**C.char{}}

func internText(text string) *C.char {
	interned.Lock()
	defer interned.Unlock()
	if interned.texts[text] == nil {
		interned.texts[text] = C.CString(text)
	}
	return interned.texts[text]
}

func internList(texts []string) **C.char {
	interned.Lock()
	defer interned.Unlock()
	key := strings.Join(texts, "\x00")
	if interned.lists[key] == nil {
		list := unsafe.Slice((**C.char)(C.calloc(C.size_t(len(texts)+1), C.size_t(unsafe.Sizeof(uintptr(0))))), len(texts)+1)
		for i, text := range texts {
			list[i] = C.CString(text)
		}
		interned.lists[key] = &list[0]
	}
	return interned.lists[key]
}

// names caches the names of inputs, so that a frame copies no string.
type names map[string]string

func (n names) of(name *C.char) string {
	if name == nil {
		return compute.Color
	}
	if _, known := n[borrowed(name)]; !known {
		n[copied(name)] = strings.ToLower(copied(name))
	}
	return n[borrowed(name)]
}

// constant returns what one of the header's constants stands for, or notes that it is unknown.
func constant[T any](table []T, value C.int32_t, what string, failure *error) (meaning T) {
	if value >= 0 && int(value) < len(table) {
		return table[value]
	}
	*failure = wrongf("%d is not a known %s", value, what)
	return meaning
}

var (
	transfers = []compute.Transfer{
		C.VKFX_TRANSFER_SRGB: compute.SRGB, C.VKFX_TRANSFER_LINEAR: compute.LinearLight,
		C.VKFX_TRANSFER_PQ: compute.PQ, C.VKFX_TRANSFER_HLG: compute.HLG, C.VKFX_TRANSFER_SCRGB: compute.ScRGB,
	}
	primaries = []compute.Primaries{
		C.VKFX_PRIMARIES_REC709: compute.Rec709, C.VKFX_PRIMARIES_REC2020: compute.Rec2020,
		C.VKFX_PRIMARIES_DISPLAY_P3: compute.DisplayP3, C.VKFX_PRIMARIES_ACESCG: compute.ACEScg,
		C.VKFX_PRIMARIES_ACES: compute.ACES,
	}
)

// nitsOf takes a negative peak for VKFX_PEAK_AUTO.
func nitsOf(white, peak C.float) compute.Nits {
	return compute.Nits{White: float32(white), Peak: float32(max(peak, -peak)), Auto: peak < 0}
}

func truth(set bool) C.uint32_t {
	if set {
		return 1
	}
	return 0
}
