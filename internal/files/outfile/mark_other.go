//go:build !linux && !darwin && !windows

package outfile

// MarkUnfinished does nothing here, as on a file system without extended attributes.
func MarkUnfinished(string, bool) {}

// IsUnfinished is false here.
func IsUnfinished(string) bool { return false }
