package dynlib

import "path/filepath"

// inFolders returns the path of each name in each folder. It skips a relative folder, such as an
// empty entry of PATH, since that depends on the current one.
func inFolders(folders []string, names ...string) []string {
	var paths []string
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			continue
		}
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}
