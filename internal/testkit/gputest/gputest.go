// Package gputest gives tests a Vulkan device under validation. With no device
// a test fails: it is never skipped. VKFX_DEVICE picks the device.
package gputest

import (
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"github.com/vkfx/vkfx/device"
)

func open(tb testing.TB) *device.Device {
	tb.Helper()
	// No folder can be made at os.DevNull, so tests leave no pipeline cache behind.
	d, err := device.Open(device.Options{Device: os.Getenv("VKFX_DEVICE"), Validate: true, CacheDir: os.DevNull})
	if err != nil {
		tb.Fatalf("opening a device: %v", err)
	}
	return d
}

// Open returns a device of the test's own. When the test ends the device is
// closed, and any validation message fails the test.
func Open(tb testing.TB) *device.Device {
	tb.Helper()
	d := open(tb)
	tb.Cleanup(func() {
		if err := d.Close(); err != nil {
			tb.Errorf("closing the device: %v", err)
		}
	})
	return d
}

var shared = struct {
	sync.Mutex
	current *device.Device
	users   map[*device.Device]int
}{users: map[*device.Device]int{}}

// Shared returns one device for the whole test binary, so that its pipelines
// are compiled once. The test must not close it. A validation message or a loss
// fails the tests that hold the device, and later ones get a fresh one.
func Shared(tb testing.TB) *device.Device {
	tb.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.current == nil || shared.current.Err() != nil {
		shared.current = open(tb)
	}
	d := shared.current
	shared.users[d]++
	tb.Cleanup(func() {
		shared.Lock()
		defer shared.Unlock()
		shared.users[d]--
		if err := d.Err(); err != nil {
			tb.Errorf("the shared device: %v", err)
			if shared.users[d] == 0 {
				_ = d.Close() // it repeats err
			}
		}
	})
	return d
}

// Faulty is [Open] for a test that means to provoke a validation message or a loss.
func Faulty(tb testing.TB) *device.Device {
	tb.Helper()
	d := open(tb)
	tb.Cleanup(func() { _ = d.Close() })
	return d
}

// SkipUnderRace skips a test that counts allocations, since the race detector
// makes pools drop what they are given.
func SkipUnderRace(tb testing.TB) {
	tb.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		tb.Skip("allocations cannot be counted under the race detector")
	}
}
