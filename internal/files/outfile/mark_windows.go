package outfile

import "os"

const markStream = ":vkfx.unfinished"

// MarkUnfinished sets or clears a mark beside the contents of a file that is written in place, as a stream is.
// A file system without alternate data streams keeps no mark.
func MarkUnfinished(path string, unfinished bool) {
	if unfinished {
		_ = os.WriteFile(path+markStream, nil, 0o666)
	} else {
		_ = os.Remove(path + markStream)
	}
}

// IsUnfinished reports whether a file has that mark.
func IsUnfinished(path string) bool {
	_, err := os.Stat(path + markStream)
	return err == nil
}
