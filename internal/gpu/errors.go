package gpu

import (
	"errors"
	"fmt"

	"github.com/vkfx/vkfx/internal/vk"
)

// The sentinels that package device exports and documents.
var (
	ErrNoLoader    = errors.New("no Vulkan loader")
	ErrNoDevice    = errors.New("no Vulkan device")
	ErrOutOfMemory = errors.New("out of memory")
	ErrUnsupported = errors.New("not supported by the device")
	ErrValidation  = errors.New("validation failed")
	ErrClosed      = errors.New("used after Close")
	ErrDeviceLost  = errors.New("device lost")
	ErrDriver      = errors.New("driver error")
)

// Classify puts the error of a Vulkan call under its sentinel.
func Classify(err error) error {
	if err == nil {
		return nil
	}
	kind := ErrDriver
	switch result, _ := errors.AsType[vk.Result](err); result {
	case vk.ErrorOutOfHostMemory, vk.ErrorOutOfDeviceMemory, vk.ErrorOutOfPoolMemory, vk.ErrorTooManyObjects:
		kind = ErrOutOfMemory
	case vk.ErrorDeviceLost:
		kind = ErrDeviceLost
	}
	return fmt.Errorf("%w (%w)", kind, err)
}

// check classifies the error of a call on the device, and remembers a loss.
func (d *Device) check(err error) error {
	if err = Classify(err); errors.Is(err, ErrDeviceLost) {
		lost := err
		d.broken.CompareAndSwap(nil, &lost)
	}
	return err
}

// usable is nil while the device can take work.
func (d *Device) usable() error {
	if d == nil {
		return fmt.Errorf("%w: the device was not opened", ErrNoDevice)
	}
	if err := d.broken.Load(); err != nil {
		return *err
	}
	return nil
}

// Err reports why the device cannot be trusted: it is closed or lost, or
// validation has reported something. It is nil otherwise.
func (d *Device) Err() error {
	if err := d.usable(); err != nil {
		return err
	}
	return d.validator.Err()
}
