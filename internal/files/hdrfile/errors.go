package hdrfile

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// ErrUnknownFormat means that the content is in none of the formats read here.
var ErrUnknownFormat = errors.New("not an OpenEXR, Radiance or PFM image")

func cutOff(f Format) error {
	return fmt.Errorf("the %v file is cut off: %w", f, io.ErrUnexpectedEOF)
}

func damaged(f Format, why string) error {
	return fmt.Errorf("the %v file is damaged: %s", f, why)
}

func headerTooLong(f Format) error {
	if f == EXR {
		return fmt.Errorf("the %v header is over the limit of %d MiB", f, maxEXRHeader>>20)
	}
	return fmt.Errorf("the %v header is over the limit of %d KiB", f, maxTextHeader>>10)
}

func noSuchChannel(name string, channels []string) error {
	return fmt.Errorf("there is no channel %q; the file's channels are %s", name, list(channels))
}

// list words names from a file, which may be many and hold any byte, as one line.
func list(names []string) string {
	const most = 100
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		if quoted := strconv.Quote(name); quoted != `"`+name+`"` {
			name = quoted
		}
		shown = append(shown, name)
	}
	text := strings.Join(shown, ", ")
	if len(names) > most {
		text += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return text
}

// excerpt quotes the start of some text from a file.
func excerpt(text string) string {
	return fmt.Sprintf("%.40q", text)
}
