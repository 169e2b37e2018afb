package vk

import "golang.org/x/sys/windows"

// openLoader looks beside the program and in System32, where drivers install the loader. The standard search
// would go on to the current folder, which may hold anyone's files.
func openLoader() (uintptr, error) {
	library, err := windows.LoadLibraryEx("vulkan-1.dll", 0, windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if err != nil {
		return 0, err
	}
	return windows.GetProcAddress(library, "vkGetInstanceProcAddr")
}
