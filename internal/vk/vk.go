// Package vk calls Vulkan through purego, with no C compiler or SDK. Names are
// the specification's without their prefix; allocation callbacks are left out.
// Handles are pointer-sized, so the package is for 64-bit systems only.
package vk

//go:generate go run ./gen /usr/share/vulkan/registry/vk.xml

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Values that vk.xml gives as C expressions.
const (
	Version11          = 1<<22 | 1<<12
	Version13          = 1<<22 | 3<<12
	QueueFamilyIgnored = ^uint32(0)
	WholeSize          = ^uint64(0)
)

// FormatFeature2StorageWriteWithoutFormatBit is the one flag of 64 bits that is used.
const FormatFeature2StorageWriteWithoutFormatBit = 1 << 32

// This line does not compile where pointers are narrower than handles.
const _ uintptr = 1 << 63

// API is the table of commands of one instance, and perhaps of one device.
type API struct {
	getProcAddr uintptr
	procs       [commandCount]uintptr
}

type command int

var systemLoader = sync.OnceValues(openLoader)

// Load returns the commands that need no instance. getProcAddr is the address
// of vkGetInstanceProcAddr, or 0 for that of the system's loader.
func Load(getProcAddr uintptr) (*API, error) {
	return LoadFor(getProcAddr, 0)
}

// LoadFor returns the commands of an instance. It asks for none without that, which a layer could not answer.
func LoadFor(getProcAddr uintptr, instance Instance) (*API, error) {
	if getProcAddr == 0 {
		var err error
		if getProcAddr, err = systemLoader(); err != nil {
			return nil, err
		}
	}
	a := &API{getProcAddr: getProcAddr}
	a.UseInstance(instance)
	return a, nil
}

// UseInstance looks up every command for an instance.
func (a *API) UseInstance(instance Instance) {
	for i, name := range commandNames {
		proc, _, _ := purego.SyscallN(a.getProcAddr, uintptr(instance), uintptr(unsafe.Pointer(CString(name))))
		a.procs[i] = proc
	}
}

// UseDevice points the recording commands at a device's driver, past the loader.
func (a *API) UseDevice(device Device) {
	for i, name := range commandNames {
		if !strings.HasPrefix(name, "vkCmd") {
			continue
		}
		if proc := a.GetDeviceProcAddr(device, CString(name)); proc != 0 {
			a.procs[i] = proc
		}
	}
}

// UseHostsDevice looks up all of a device's commands through it, by getProcAddr if that is not 0.
// It reports whether there is a way to.
func (a *API) UseHostsDevice(device Device, getProcAddr uintptr) bool {
	if a.procs[cmdGetDeviceProcAddr] = cmp.Or(getProcAddr, a.procs[cmdGetDeviceProcAddr]); a.procs[cmdGetDeviceProcAddr] == 0 {
		return false
	}
	ofAnInstance := regexp.MustCompile("Instance|PhysicalDevice|Enumerate|Messenger|Surface|vkCreateDevice|ProcAddr")
	for i, name := range commandNames {
		if !ofAnInstance.MatchString(name) {
			a.procs[i] = cmp.Or(a.GetDeviceProcAddr(device, CString(name)), a.procs[i])
		}
	}
	return true
}

// HasDebugUtils reports whether the instance was made with VK_EXT_debug_utils, without
// which it gives no address for that extension's commands.
func (a *API) HasDebugUtils() bool {
	return a.procs[cmdCreateDebugUtilsMessengerEXT] != 0 && a.procs[cmdCmdBeginDebugUtilsLabelEXT] != 0
}

// call holds one call's arguments on the heap, where reusing them costs no
// allocation and their pointers can neither move nor be collected.
type call struct {
	args     []uintptr
	pointers []unsafe.Pointer
}

var calls = sync.Pool{New: func() any { return new(call) }}

func newCall() *call { return calls.Get().(*call) }

func (c *call) pointer(p unsafe.Pointer) uintptr {
	c.pointers = append(c.pointers, p)
	return uintptr(p)
}

func (c *call) with(args ...uintptr) *call {
	c.args = append(c.args[:0], args...)
	return c
}

func (a *API) invoke(cmd command, c *call) uintptr {
	if hook := Intercept.Load(); hook != nil {
		if r := (*hook)(commandNames[cmd]); r != Success {
			return uintptr(r)
		}
	}
	r, _, _ := purego.SyscallN(a.procs[cmd], c.args...)
	clear(c.pointers)
	c.pointers = c.pointers[:0]
	calls.Put(c)
	return r
}

func (a *API) check(cmd command, c *call) error {
	switch r := Result(a.invoke(cmd, c)); {
	case r == Success:
		return nil
	case r > 0:
		return r // a status such as NotReady, which polling must get without allocating
	default:
		return fmt.Errorf("%s: %w", commandNames[cmd], r)
	}
}

// CString returns a NUL-terminated copy of s.
func CString(s string) *byte { return &append([]byte(s), 0)[0] }

// CStrings returns an array of NUL-terminated copies, or nil for none.
func CStrings(all []string) **byte {
	var pointers []*byte
	for _, s := range all {
		pointers = append(pointers, CString(s))
	}
	return unsafe.SliceData(pointers)
}

// Text reads a fixed-size, NUL-terminated name.
func Text(name []byte) string {
	text, _, _ := bytes.Cut(name, []byte{0})
	return string(text)
}

// GoString copies a NUL-terminated string that C owns.
func GoString(p *byte) string {
	n := 0
	for p != nil && *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(p, n))
}

// Enumerate runs Vulkan's two-call idiom: ask for the count, then the items.
func Enumerate[T any](list func(count *uint32, items *T) error) ([]T, error) {
	var count uint32
	if err := list(&count, nil); err != nil || count == 0 {
		return nil, err
	}
	items := make([]T, count)
	if err := list(&count, &items[0]); err != nil {
		return nil, err
	}
	return items[:count], nil
}
