package device_test

import (
	"image"
	"regexp"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
	"github.com/vkfx/vkfx/internal/vk"
)

// A layer's table answers only for an instance, and need not know a device's commands.
func TestImportThroughALayer(t *testing.T) {
	library, err := purego.Dlopen("libvulkan.so.1", purego.RTLD_NOW)
	if err != nil {
		t.Fatal(err)
	}
	loaders, _ := purego.Dlsym(library, "vkGetInstanceProcAddr")
	h, known := hosttest.New(t).Handles, regexp.MustCompile("PhysicalDevice|Enumerate|ProcAddr")
	h.GetInstanceProcAddr = purego.NewCallback(func(instance uintptr, name *byte) (address uintptr) {
		if instance == 0 {
			t.Errorf("%s is asked for with no instance", vk.GoString(name))
		} else if known.MatchString(vk.GoString(name)) {
			address, _, _ = purego.SyscallN(loaders, instance, uintptr(unsafe.Pointer(name)))
		}
		return address
	})
	d, err := device.Import(h)
	if err == nil {
		_, err = gpu.Of(d).NewImage("one", device.RGBA8, image.Pt(1, 1))
	}
	if err != nil || d.Close() != nil {
		t.Fatal(err)
	}
}
