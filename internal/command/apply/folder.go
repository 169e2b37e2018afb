package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/inputs"
	"github.com/vkfx/vkfx/internal/files/media"
)

// runFolder decodes and encodes in parallel, while files follow each other through the device.
func (r *runner) runFolder(ctx context.Context) error {
	found, err := r.listFolder()
	if err != nil {
		return err
	}
	tasks, err := r.tasks(ctx, found)
	if err != nil {
		return err
	}
	if err := r.openAux(ctx, nil); err != nil {
		return err
	}
	// The chain is checked before any file is read, on a placeholder. Only an EXR can bring its own passes.
	placeholder := media.Still{Passes: compute.Frames{}}
	placeholder.Size = image.Pt(64, 64)
	if slices.ContainsFunc(tasks, func(t task) bool { return media.IsEXRName(t.in) }) {
		for _, name := range inputs.InEXR() {
			placeholder.Passes[name] = placeholder.Frame
		}
	}
	if _, err := r.inputLayouts(placeholder); err != nil {
		return err
	}
	for _, o := range r.outputs {
		if err := os.MkdirAll(o.Path, 0o777); err != nil {
			return err
		}
	}

	r.warnOfOthers(found)
	f := folderRun{runner: r}
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(media.Workers() + 1)
	r.Progress.Start(len(tasks))
	for _, t := range tasks {
		workers.Go(func() error { return f.do(ctx, t) })
	}
	err = workers.Wait()
	parallel := time.Duration(max(min(media.Workers(), len(tasks)), 1))
	r.stats.Decode, r.stats.Encode = r.stats.Decode/parallel, r.stats.Encode/parallel
	if err == nil && f.failed > 0 {
		return fmt.Errorf("%d of %d files failed", f.failed, len(tasks))
	}
	return err
}

type folderRun struct {
	*runner
	starting sync.Mutex
	lock     sync.Mutex // over the counts
	failed   int
}

// read reads a task's picture with what its outputs can hold.
func (f *folderRun) read(t task) (media.Still, error) {
	reader := f.outputs[0].stills.For(t.name)
	for _, o := range f.outputs {
		reader = reader.AlsoFor(o.stills.For(t.name))
	}
	return reader.Read(t.in)
}

// process runs a task's picture as a first frame, and returns each output's result.
func (f *folderRun) process(ctx context.Context, t task, picture media.Still) (results []media.Still, _ error) {
	frames := compute.Frames{}
	for _, o := range f.outputs {
		frames[o.port] = compute.Frame{Layout: o.stillLayout(t.name, picture)}
	}
	f.starting.Lock()
	f.program.Reset()
	f.program.SetClock(compute.Clock{})
	done, err := f.start(ctx, frames, picture)
	if err != nil {
		f.starting.Unlock()
		return nil, media.Named(t.in, err)
	}
	// The program's moves are this picture's only until the next one starts.
	for _, o := range f.outputs {
		frame := frames[o.port]
		results = append(results, media.Still{Frame: frame, Origin: o.carryChannels(t.in, t.name, picture.Origin, frame.Layout)})
	}
	f.starting.Unlock()
	return results, media.Named(t.in, <-done)
}

func (f *folderRun) write(ctx context.Context, t task, results []media.Still) error {
	for i, o := range f.outputs {
		if o.hasPicture(t) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(o.pathOf(t)), 0o777); err != nil {
			return err
		}
		if err := o.stills.Write(ctx, o.pathOf(t), results[i]); err != nil {
			return err
		}
	}
	return nil
}

// do processes one file. It reports an error that is only this file's, and returns one that would stop them all.
func (f *folderRun) do(ctx context.Context, t task) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	defer f.Progress.Advance()
	var decode, encode time.Duration
	var picture media.Still
	var results []media.Still
	err := timed(&decode, func() (err error) { picture, err = f.read(t); return err })
	if err == nil {
		results, err = f.process(ctx, t, picture)
	}
	if err == nil {
		err = timed(&encode, func() error { return f.write(ctx, t, results) })
	}

	f.lock.Lock()
	defer f.lock.Unlock()
	f.stats.Decode, f.stats.Encode = f.stats.Decode+decode, f.stats.Encode+encode
	switch {
	case err == nil:
		f.stats.Frames++
	case ctx.Err() != nil, errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT),
		errors.Is(err, device.ErrDeviceLost), errors.Is(err, device.ErrValidation):
		return err
	default:
		f.failed++
		f.Report(err.Error())
	}
	return nil
}

// A task is one file of a folder, and its result's name within an output's.
type task struct{ in, name string }

func (o *output) pathOf(t task) string { return filepath.Join(o.Path, t.name) }

func (o *output) pathsOf(tasks []task) []string {
	paths := make([]string, len(tasks))
	for i, t := range tasks {
		paths[i] = o.pathOf(t)
	}
	return paths
}

// hasPicture reports whether a resumed run leaves a task's result as it is.
func (o *output) hasPicture(t task) bool {
	return o.run.SkipExisting && media.LooksFinished(o.pathOf(t))
}

// A listing is what a folder holds, except hidden files.
type listing struct {
	tasks      []task
	others     []string // files that are skipped
	hasFolders bool
}

// listFolder lists the input's pictures, in the order of their paths.
func (r *runner) listFolder() (l listing, err error) {
	var outputs []os.FileInfo
	for _, o := range r.outputs {
		if info, err := os.Stat(o.Path); err == nil {
			outputs = append(outputs, info)
		}
	}
	if err := l.add(r.In, "", r.Recursive, outputs); err != nil || len(l.tasks) > 0 {
		return l, err
	} else if l.hasFolders && !r.Recursive {
		return l, fmt.Errorf("%s holds no pictures; --recursive does the folders inside it", r.In)
	}
	return l, fmt.Errorf("%s holds no pictures", r.In)
}

// add lists one folder. It does not enter the outputs, or follow links to folders.
func (l *listing) add(in, out string, recursive bool, outputs []os.FileInfo) error {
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
		case name[0] == '.' || err == nil && slices.ContainsFunc(outputs, func(o os.FileInfo) bool { return os.SameFile(info, o) }):
		case e.IsDir() && recursive:
			if err := l.add(path, filepath.Join(out, name), recursive, outputs); err != nil {
				return err
			}
		case err == nil && info.IsDir():
			l.hasFolders = true
		case !media.IsStillName(name) || err == nil && !info.Mode().IsRegular():
			l.others = append(l.others, path)
		default:
			l.tasks = append(l.tasks, task{path, filepath.Join(out, outputName(name, taken))})
		}
	}
	return nil
}

// outputName keeps a picture's name, but for a format that cannot be written and for WebP,
// which would lose quality. Those become PNG, under a free name that it adds to taken.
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
	first, end := r.Shard.span(len(l.tasks))
	var written []string
	for _, o := range r.outputs {
		paths := o.pathsOf(l.tasks)
		if err := cmp.Or(o.checkStills(paths...), r.checkKeptChannels(paths)); err != nil {
			return nil, err
		}
		written = append(written, paths[first:end]...)
	}
	isDone := func(t task) bool {
		return !slices.ContainsFunc(r.outputs, func(o *output) bool { return !o.hasPicture(t) })
	}
	return slices.DeleteFunc(l.tasks[first:end], isDone), r.confirm(ctx, written)
}

// warnOfOthers reports the files that are skipped. Only the first shard does, so that it is said once.
func (r *runner) warnOfOthers(l listing) {
	switch n := len(l.others); {
	case r.Shard.Index > 1:
	case n == 1:
		r.warnf("skipped 1 file that is not a picture: %s", l.others[0])
	case n > 1:
		r.warnf("skipped %d files that are not pictures, such as %s", n, l.others[0])
	}
}
