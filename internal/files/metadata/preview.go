package metadata

import (
	"bytes"
	"slices"
)

// pictureMarks are how a JPEG and a PNG start, as they are and in base 64.
var pictureMarks = []string{"\xff\xd8\xff", "\x89PNG", "/9j/4", "/9j/2", "/9j/7", "iVBORw0KGgo"}

// HoldsPicture finds a preview in a value that is not known to hold one. It would show the old pixels.
func HoldsPicture(value []byte) bool {
	const smallest = 64
	return len(value) >= smallest &&
		slices.ContainsFunc(pictureMarks, func(mark string) bool { return bytes.Contains(value, []byte(mark)) })
}
