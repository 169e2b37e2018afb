package hdrfile

import (
	"errors"
	"fmt"
	"io"

	"github.com/vkfx/vkfx/internal/files/hdrfile/fault"
)

// ErrUnknownFormat means that the content is in none of the formats read here.
var ErrUnknownFormat = errors.New("not an OpenEXR, Radiance or PFM image")

func cutOff(f Format) error {
	return fmt.Errorf("the %v file is cut off: %w", f, io.ErrUnexpectedEOF)
}

func damaged(f Format, why string) error {
	return fault.Damaged(f.String(), why)
}

func headerTooLong(f Format) error {
	return fmt.Errorf("the %v header is over the limit of %d KiB", f, maxTextHeader>>10)
}

// excerpt quotes the start of some text from a file.
func excerpt(text string) string {
	return fmt.Sprintf("%.40q", text)
}
