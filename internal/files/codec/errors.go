package codec

import (
	"fmt"
	"strconv"
	"strings"
)

// A WordedError is already worded for the user, so imagefile.Decode adds nothing to it.
type WordedError string

func (e WordedError) Error() string { return string(e) }

// Errorf returns a WordedError.
func Errorf(format string, args ...any) error { return WordedError(fmt.Sprintf(format, args...)) }

// Damaged says why a file of the named format is not valid.
func Damaged(format, why string, args ...any) error {
	return Errorf("the %s file is damaged: %s", format, fmt.Sprintf(why, args...))
}

// NoSuchChannel lists the channels that there are instead.
func NoSuchChannel(name string, channels []string) error {
	return Errorf("there is no channel %q; the file's channels are %s", name, List(channels))
}

// List joins names from a file into one line. They may be many, and hold any byte.
func List(names []string) string {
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
