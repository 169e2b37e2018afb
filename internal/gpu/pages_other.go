//go:build !linux && !windows

package gpu

// isOrdinaryMemory is false where vkfx cannot tell what backs a page. Frames are then always copied.
func isOrdinaryMemory(_, _ uintptr) bool { return false }
