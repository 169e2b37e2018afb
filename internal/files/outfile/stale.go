package outfile

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

var (
	// tempPrefix ends in four letters that stand for this machine.
	tempPrefix = sync.OnceValue(func() string {
		host, _ := os.Hostname() // machines with no name count as one
		sum := sha256.Sum256([]byte(host))
		return ".vkfx-" + base32.StdEncoding.EncodeToString(sum[:])[:4]
	})
	tempPattern = regexp.MustCompile(`^\.vkfx-[A-Z2-7]{26}(\.[^.]*)?$`)
)

// tempName leaves out the target's own name, which may already be as long as
// the file system allows.
func tempName(target, ext string) string {
	const longestExt = 32 // bytes; anything longer names no format
	if len(ext) > longestExt {
		ext = ""
	}
	return filepath.Join(filepath.Dir(target), tempPrefix()+rand.Text()[:22]+ext)
}

// foreignAge is how long another machine's file must lie unchanged to be stale. A shared
// folder may not carry that machine's locks.
const foreignAge = time.Hour

// Sweep removes the hidden files that killed processes left beside the outputs, except any
// that are inputs. A file that is being written is locked, and so is left alone.
func Sweep(outputs, inputs []string) {
	folders := map[string]bool{}
	for _, path := range outputs {
		if target, _, err := follow(path); err == nil {
			folders[filepath.Dir(target)] = true
		}
	}
	for folder := range folders {
		entries, _ := os.ReadDir(folder) // nothing is lost if it can't be swept
		for _, e := range entries {
			if !e.Type().IsRegular() || !tempPattern.MatchString(e.Name()) {
				continue
			}
			info, err := e.Info()
			if err != nil || !strings.HasPrefix(e.Name(), tempPrefix()) && time.Since(info.ModTime()) < foreignAge {
				continue
			}
			isIt := func(path string) bool { other, err := os.Stat(path); return err == nil && os.SameFile(info, other) }
			if !slices.ContainsFunc(inputs, isIt) {
				removeUnlocked(filepath.Join(folder, e.Name()))
			}
		}
	}
}

// unfinished holds the names of this process's hidden files, each with its recording or nil. Files
// are made under its read lock.
var unfinished struct {
	sync.RWMutex
	names sync.Map
}

// Abandon discards every unfinished file, for a process that is about to exit without
// unwinding. Create never returns after it.
func Abandon() {
	unfinished.Lock()
	for key, value := range unfinished.names.Range {
		name, _ := key.(string)
		r, _ := value.(*recording)
		giveUp(name, r)
	}
}
