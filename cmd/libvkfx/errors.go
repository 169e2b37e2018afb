//go:build cgo

package main

// #include "support.h"
import "C"

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
	"strings"
	"unsafe"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/printable"
	"github.com/vkfx/vkfx/passes"
)

var errHandle, errArgument = errors.New("wrong handle"), errors.New("wrong argument")

func wrongf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", errArgument, fmt.Sprintf(format, args...))
}

var codes = []struct {
	err  error
	code C.vkfx_result
}{
	{errHandle, C.VKFX_ERROR_HANDLE}, {errArgument, C.VKFX_ERROR_ARGUMENT}, {passes.ErrInvalid, C.VKFX_ERROR_CHAIN},
	{device.ErrNoLoader, C.VKFX_ERROR_NO_DEVICE}, {device.ErrNoDevice, C.VKFX_ERROR_NO_DEVICE},
	{device.ErrUnsupported, C.VKFX_ERROR_UNSUPPORTED}, {errNewer, C.VKFX_ERROR_UNSUPPORTED},
	{device.ErrOutOfMemory, C.VKFX_ERROR_OUT_OF_MEMORY},
	{device.ErrDeviceLost, C.VKFX_ERROR_DEVICE_LOST}, {device.ErrValidation, C.VKFX_ERROR_VALIDATION},
	{compute.ErrNotReady, C.VKFX_ERROR_NOT_READY}, {errNoExposure, C.VKFX_ERROR_NOT_READY},
}

func codeOf(err error) C.vkfx_result {
	for _, c := range codes {
		if errors.Is(err, c.err) {
			return c.code
		}
	}
	if _, missing := errors.AsType[*compute.MissingInputError](err); missing {
		return C.VKFX_ERROR_MISSING_INPUT
	} else if _, unread := errors.AsType[*fs.PathError](err); unread {
		return C.VKFX_ERROR_FILE
	}
	return C.VKFX_ERROR_FAILED
}

// guard runs the work of an entry point. A panic would end the host, so it becomes an error too,
// as does a wild pointer that Go itself follows.
func guard(work func() error) (code C.vkfx_result) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			code = C.VKFX_ERROR_INTERNAL
			setLastError(fmt.Sprint("a fault in vkfx, or a wild pointer: ", fault))
		}
	}()
	if err := work(); err != nil {
		setLastError(err.Error())
		return codeOf(err)
	}
	return C.VKFX_OK
}

func setLastError(message string) {
	if room := C.thread_message(); room != nil {
		putText(unsafe.Slice(room, C.MESSAGE_BYTES), printable.Line(strings.ReplaceAll(message, "\n", "; ")))
	}
}
