// Package watch tells when files have been saved. It watches their folders, since
// many editors save by renaming a new file over the old.
package watch

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quiet is how long events must have stopped for a save to count as whole.
	quiet = 60 * time.Millisecond
	// longest is when a burst of events is reported even though it goes on.
	longest = time.Second
)

// A Watcher is for one goroutine, which polls it.
type Watcher struct {
	events  *fsnotify.Watcher
	files   map[string][]string // the paths as given, by the names that events have
	folders []string
	// neighbours says that other files in the folders count too.
	neighbours bool

	changed     []string
	first, last time.Time // of the events behind changed
}

// New returns a watcher of no files.
func New() (*Watcher, error) {
	// The buffer holds a save's events while the caller is busy drawing.
	events, err := fsnotify.NewBufferedWatcher(1024)
	if err != nil {
		return nil, err
	}
	return &Watcher{events: events}, nil
}

// Set replaces the files that are watched, which need not exist. With neighbours,
// a change to any file beside them is reported too.
func (w *Watcher) Set(paths []string, neighbours bool) (err error) {
	w.files, w.folders, w.neighbours = map[string][]string{}, nil, neighbours
	for _, path := range paths {
		for _, name := range names(path) {
			w.files[name] = append(w.files[name], path)
			w.folders = append(w.folders, filepath.Dir(name))
		}
	}
	for _, folder := range w.events.WatchList() {
		if !slices.Contains(w.folders, folder) {
			_ = w.events.Remove(folder) // it fails only if the folder is gone
		}
	}
	for _, folder := range w.folders {
		if failure := w.events.Add(folder); failure != nil && !errors.Is(failure, fs.ErrNotExist) {
			err = &fs.PathError{Op: "watching", Path: folder, Err: failure}
		}
	}
	return err
}

// names returns where a file is listed and, for a link, where it really lies.
func names(path string) []string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
		return []string{path, target}
	}
	return []string{path}
}

// Changed returns the paths whose saving has ended since it last did. It never waits.
func (w *Watcher) Changed(now time.Time) []string {
	w.drain(now)
	// A folder that was replaced, as by a checkout, has lost its watch.
	watched := w.events.WatchList()
	for name, paths := range w.files {
		if folder := filepath.Dir(name); !slices.Contains(watched, folder) && w.events.Add(folder) == nil {
			w.note(now, paths...)
		}
	}
	if now.Sub(w.last) < quiet && now.Sub(w.first) < longest {
		return nil
	}
	changed := w.changed
	w.changed = nil
	return changed
}

func (w *Watcher) drain(now time.Time) {
	for {
		select {
		case e := <-w.events.Events:
			if paths := w.files[e.Name]; e.Op != fsnotify.Chmod && len(paths) > 0 {
				w.note(now, paths...)
			} else if e.Op != fsnotify.Chmod && w.neighbours {
				w.note(now, e.Name)
			}
		case <-w.events.Errors:
			// Whatever the cause, any file may have changed.
			for _, paths := range w.files {
				w.note(now, paths...)
			}
		default:
			return
		}
	}
}

func (w *Watcher) note(now time.Time, paths ...string) {
	w.last = now
	if len(w.changed) == 0 {
		w.first = now
	}
	for _, path := range paths {
		if !slices.Contains(w.changed, path) {
			w.changed = append(w.changed, path)
		}
	}
}

// Close stops watching. The watcher must not be used afterwards.
func (w *Watcher) Close() { _ = w.events.Close() } // nothing was written
