package vk

import "syscall"

func openLoader() (uintptr, error) {
	library, err := syscall.LoadLibrary("vulkan-1.dll")
	if err != nil {
		return 0, err
	}
	return syscall.GetProcAddress(library, "vkGetInstanceProcAddr")
}
