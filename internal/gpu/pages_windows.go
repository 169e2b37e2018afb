package gpu

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// isOrdinaryMemory reports whether the addresses from start to end are all private, writable and backed by no file.
func isOrdinaryMemory(start, end uintptr) bool {
	const private = 0x20000 // MEM_PRIVATE
	for start < end {
		var region windows.MemoryBasicInformation
		err := windows.VirtualQuery(start, &region, unsafe.Sizeof(region))
		if err != nil || region.State != windows.MEM_COMMIT || region.Type != private || region.Protect != windows.PAGE_READWRITE {
			return false
		}
		start = region.BaseAddress + region.RegionSize
	}
	return true
}
