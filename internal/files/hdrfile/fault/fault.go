// Package fault words the errors that the float formats have in common.
package fault

import (
	"fmt"
	"strconv"
	"strings"
)

// Damaged says why a file of the named format is not valid.
func Damaged(format, why string) error {
	return fmt.Errorf("the %s file is damaged: %s", format, why)
}

// NoSuchChannel lists the channels that there are instead.
func NoSuchChannel(name string, channels []string) error {
	return fmt.Errorf("there is no channel %q; the file's channels are %s", name, List(channels))
}

// List words names from a file, which may be many and hold any byte, as one line.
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
