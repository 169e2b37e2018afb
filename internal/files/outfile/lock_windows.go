package outfile

import "os"

// Windows removes no file that is open, so that is lock enough.

func hold(string) (release func()) { return func() {} }

func removeUnlocked(path string) {
	if os.Remove(path) == nil {
		removeHidden(path)
	}
}
