package apply

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
)

// A task is one file of a folder.
type task struct{ in, out string }

// A listing is what a folder holds, but for what is hidden.
type listing struct {
	tasks           []task
	others, folders []string // that are passed over
}

// listFolder lists the input's pictures, in the order of their paths.
func (r *runner) listFolder() (l listing, err error) {
	output, _ := os.Stat(r.Out)
	err = l.add(r.In, r.Out, r.Recursive, output)
	if err == nil && len(l.tasks) == 0 {
		err = fmt.Errorf("%s holds no pictures", r.In)
		if len(l.folders) > 0 && !r.Recursive {
			err = fmt.Errorf("%w; --recursive does the folders inside it", err)
		}
	}
	return l, err
}

// add enters neither the output, which may not exist, nor a link.
func (l *listing) add(in, out string, recursive bool, output os.FileInfo) error {
	entries, err := os.ReadDir(in)
	if err != nil {
		return media.Named(in, err)
	}
	taken := map[string]bool{}
	for _, e := range entries {
		taken[strings.ToLower(e.Name())] = true
	}
	for _, e := range entries {
		name, path := e.Name(), filepath.Join(in, e.Name())
		switch info, err := os.Stat(path); {
		case name[0] == '.' || err == nil && os.SameFile(info, output):
		case e.IsDir() && recursive:
			if err := l.add(path, filepath.Join(out, name), recursive, output); err != nil {
				return err
			}
		case err == nil && info.IsDir():
			l.folders = append(l.folders, path)
		case !media.IsStillName(name) || err == nil && !info.Mode().IsRegular():
			l.others = append(l.others, path)
		default:
			l.tasks = append(l.tasks, task{path, filepath.Join(out, outputName(name, taken))})
		}
	}
	return nil
}

// outputName keeps a picture's name, but for a format that cannot be written and for WebP,
// which would lose quality. Those become PNG, under a name that it then takes.
func outputName(name string, taken map[string]bool) string {
	if media.CheckStillName(name) == nil && !strings.EqualFold(filepath.Ext(name), ".webp") {
		return name
	}
	out := strings.TrimSuffix(name, filepath.Ext(name)) + ".png"
	for stem := name; taken[strings.ToLower(out)]; stem += "_" {
		out = stem + ".png"
	}
	taken[strings.ToLower(out)] = true
	return out
}

// tasks lists the pictures that this shard has yet to do.
func (r *runner) tasks(ctx context.Context, l listing) ([]task, error) {
	outputs := make([]string, len(l.tasks))
	for i, t := range l.tasks {
		outputs[i] = t.out
	}
	if err := r.checkStills(outputs...); err != nil {
		return nil, err
	}
	first, end := r.Shard.span(len(l.tasks))
	var wanted []task
	for _, t := range l.tasks[first:end] {
		if !r.SkipExisting || !media.LooksFinished(t.out) {
			wanted = append(wanted, t)
		}
	}
	return wanted, r.confirm(ctx, outputs[first:end]...)
}

// warnOfOthers has the first shard say what all pass over.
func (r *runner) warnOfOthers(l listing) {
	switch n := len(l.others); {
	case r.Shard.Index > 1:
	case n == 1:
		r.Report(fmt.Sprintf("warning: 1 file is no picture, and is passed over: %s", l.others[0]))
	case n > 1:
		r.Report(fmt.Sprintf("warning: %d files are no pictures, and are passed over, such as %s", n, l.others[0]))
	}
}
