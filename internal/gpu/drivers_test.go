package gpu_test

import (
	"errors"
	"image"
	"log/slog"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/testkit/discrete"
	"github.com/vkfx/vkfx/internal/vk"
)

func TestADeviceIsOpenedWithRobustAccess(t *testing.T) {
	discrete.GPU{OnlyRobust: true}.Use(t)
	d, err := device.Open(device.Options{Validate: true, Statistics: true, CacheDir: t.TempDir()})
	wantError(t, "Open", errors.Join(err, d.Close()), nil)
}

func TestAnAllocationMayBeLargerThanTheDeviceLocalHeap(t *testing.T) {
	discrete.GPU{CarveOutMiB: 2}.Use(t)
	d := validated(t)
	if memory := d.Info().Memory; memory != 2<<20 {
		t.Fatalf("the device-local heap has %d bytes", memory)
	}
	wantError(t, "an image", errorOf(d.NewImage("large", device.RGBA8, image.Pt(1024, 1024))), nil)
	wantError(t, "a buffer", errorOf(d.NewBuffer("large", 4<<20, gpu.Local)), nil)
}

// failFirst fails the first calls of a command, so many times.
func failFirst(t *testing.T, failing string, times int, result vk.Result) {
	intercept(t, func(command string) vk.Result {
		if command != failing || times == 0 {
			return vk.Success
		}
		times--
		return result
	})
}

func TestTheNextDeviceIsTriedWhenOneFails(t *testing.T) {
	discrete.GPU{Twin: true}.Use(t)
	var log strings.Builder
	o := device.Options{Validate: true, CacheDir: t.TempDir(), Logger: slog.New(slog.NewTextHandler(&log, nil))}

	failFirst(t, "vkCreateDevice", 1, vk.ErrorDeviceLost)
	d := open(t, o)
	if d.Info().Index != 1 || !strings.Contains(log.String(), "did not open") {
		t.Errorf("device %d was opened, and the log is %q", d.Info().Index, &log)
	}
	wantError(t, "a frame", run(d, newRig(d, affine(t, device.RGBA8)).frame), nil)

	failFirst(t, "vkCreateDevice", 2, vk.ErrorOutOfDeviceMemory)
	wantError(t, "when both fail", errorOf(device.Open(o)), device.ErrOutOfMemory)

	o.Device = "0"
	failFirst(t, "vkCreateDevice", 1, vk.ErrorInitializationFailed)
	wantError(t, "when it was asked for", errorOf(device.Open(o)), device.ErrDriver)

	failFirst(t, "vkEnumerateDeviceExtensionProperties", 1, vk.ErrorUnknown)
	if listed := must(device.List()); len(listed) != 1 {
		t.Errorf("when one cannot be described, the list is %v", listed)
	}
}

func TestImportRefusesAVulkan10InstanceByName(t *testing.T) {
	// With this extension, such an instance answers the queries of 1.1.
	for _, extensions := range [][]string{nil, {"VK_KHR_get_physical_device_properties2"}} {
		_, err := device.Import(hostOfVulkan10(t, extensions))
		if !errors.Is(err, device.ErrUnsupported) || !strings.Contains(err.Error(), "Vulkan 1.0") {
			t.Errorf("with the extensions %v, the error is %v", extensions, err)
		}
	}
}

func hostOfVulkan10(t *testing.T, extensions []string) device.Host {
	api := must(vk.Load(0))
	extensions = append(extensions, "VK_KHR_portability_enumeration")
	var instance vk.Instance
	must(0, api.CreateInstance(&vk.InstanceCreateInfo{
		SType: vk.StructureTypeInstanceCreateInfo, Flags: vk.InstanceCreateEnumeratePortabilityBitKHR,
		EnabledExtensionCount: uint32(len(extensions)), PpEnabledExtensionNames: vk.CStrings(extensions),
	}, &instance))
	api.UseInstance(instance)
	t.Cleanup(func() { api.DestroyInstance(instance) })

	adapters := must(vk.Enumerate(func(n *uint32, p *vk.PhysicalDevice) error {
		return api.EnumeratePhysicalDevices(instance, n, p)
	}))
	var handle vk.Device
	must(0, api.CreateDevice(adapters[0], &vk.DeviceCreateInfo{
		SType: vk.StructureTypeDeviceCreateInfo, QueueCreateInfoCount: 1,
		PQueueCreateInfos: &vk.DeviceQueueCreateInfo{
			SType: vk.StructureTypeDeviceQueueCreateInfo, QueueCount: 1, PQueuePriorities: new(float32(1)),
		},
	}, &handle))
	t.Cleanup(func() { api.DestroyDevice(handle) })
	return device.Host{
		Instance: uintptr(instance), PhysicalDevice: uintptr(adapters[0]), Device: uintptr(handle), CacheDir: t.TempDir(),
	}
}
