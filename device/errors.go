package device

import "github.com/vkfx/vkfx/internal/gpu"

// Errors from this package and from those built on it wrap one of these where
// one fits. Tell them apart with [errors.Is].
var (
	ErrNoLoader    = gpu.ErrNoLoader
	ErrNoDevice    = gpu.ErrNoDevice
	ErrOutOfMemory = gpu.ErrOutOfMemory
	ErrUnsupported = gpu.ErrUnsupported
	ErrValidation  = gpu.ErrValidation
	ErrClosed      = gpu.ErrClosed
	ErrDeviceLost  = gpu.ErrDeviceLost // final: close everything and open the device again
	ErrDriver      = gpu.ErrDriver     // any other failure of a Vulkan call
)
