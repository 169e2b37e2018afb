package find

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/textfile"
)

// These bound the work, so that a folder of a million frames is as quick as any.
const (
	mostNames   = 4096 // read from one folder
	mostFolders = 32
	mostFiles   = 512     // looked at, of those with a known extension
	presetHead  = 1 << 14 // the bytes of a TOML file in which a preset's first pass is looked for
)

var kinds = map[string]Kind{
	".cube": Table, ".toml": Preset, ".comp": Shader, ".glsl": Shader, ".frag": Shader, ".hook": Shader, ".spv": Shader,
}

func kindOf(path string) Kind { return kinds[strings.ToLower(filepath.Ext(path))] }

// fileEntry returns the entry for a path, if that is a regular file of a known kind.
func fileEntry(path string) (e Entry, ok bool) {
	path = filepath.Clean(path)
	folder := filepath.Dir(path) + string(filepath.Separator)
	e = Entry{Kind: kindOf(path), Name: filepath.Base(path), Path: path, Help: "in " + folder}
	if e.Kind == "" {
		return e, false
	}
	info, err := os.Stat(path)
	return e, err == nil && info.Mode().IsRegular() && (e.Kind != Preset || holdsPass(path))
}

// holdsPass tells a preset from other TOML files.
func holdsPass(path string) bool {
	file, err := textfile.Open(path, math.MaxInt64) // one that is too large is refused when it is added
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, presetHead)) // what cannot be read is no preset
	return bytes.Contains(head, []byte("[[pass]]"))
}

// filesIn reads the folders, and then their subfolders. It passes over hidden names, and what it cannot read.
func filesIn(folders []string) (entries []Entry) {
	queue, files := slices.Clone(folders), 0
	var read []fs.FileInfo
	for i := 0; i < len(queue) && len(read) < mostFolders; i++ {
		info, err := os.Stat(queue[i])
		if err != nil || !info.IsDir() || slices.ContainsFunc(read, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			continue
		}
		read = append(read, info)
		for _, name := range firstNames(queue[i]) {
			switch path := filepath.Join(queue[i], name.Name()); {
			case strings.HasPrefix(name.Name(), "."):
			case name.IsDir() && i < len(folders):
				queue = append(queue, path)
			case kindOf(path) != "" && files < mostFiles:
				files++
				if e, ok := fileEntry(path); ok {
					entries = append(entries, e)
				}
			}
		}
	}
	return entries
}

func firstNames(folder string) []fs.DirEntry {
	dir, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.ReadDir(mostNames) // those before an error still serve
	slices.SortFunc(names, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	return names
}
