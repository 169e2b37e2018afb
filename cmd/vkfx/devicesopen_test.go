package main

import (
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/discrete"
	"github.com/vkfx/vkfx/internal/vk"
)

func TestARunGoesOnWithAWarningWhenTheBestDeviceFails(t *testing.T) {
	discrete.GPU{Twin: true}.Use(t)
	failed := false
	vk.Intercept.Store(new(func(command string) vk.Result {
		if command != "vkCreateDevice" || failed {
			return vk.Success
		}
		failed = true
		return vk.ErrorInitializationFailed
	}))
	defer vk.Intercept.Store(nil)

	pixel := []byte{10, 20, 30, 255}
	r := vkfxApply(t, pixel, "-e", "copy", "--raw", "rgba", "--size", "1x1", "-", "-")
	r.says(t, 0, "warning: ", "did not open", "instead")
	wantNear(t, "the pixel", []byte(r.stdout), pixel, 0)
}
