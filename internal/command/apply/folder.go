package apply

import (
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
	if err := os.MkdirAll(r.Out, 0o777); err != nil {
		return err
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

// process runs a task's picture as a first frame.
func (f *folderRun) process(ctx context.Context, t task, picture media.Still) (media.Still, error) {
	f.starting.Lock()
	f.program.Reset()
	f.program.SetClock(compute.Clock{})
	frame, done, err := f.start(ctx, picture, f.stillLayout(t.out, picture))
	if err != nil {
		f.starting.Unlock()
		return media.Still{}, err
	}
	// The program's moves are this picture's only until the next one starts.
	result := media.Still{Frame: frame, Origin: f.carryChannels(t.in, picture.Origin, frame.Layout)}
	f.starting.Unlock()
	return result, <-done
}

// do processes one file. It reports an error that is only this file's, and returns one that would stop them all.
func (f *folderRun) do(ctx context.Context, t task) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	defer f.Progress.Advance()
	var decode, encode time.Duration
	var picture media.Still
	err := timed(&decode, func() (err error) { picture, err = f.Stills.For(t.out).Read(t.in); return err })
	if err == nil {
		if picture, err = f.process(ctx, t, picture); err != nil {
			err = media.Named(t.in, err)
		}
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(t.out), 0o777)
	}
	if err == nil {
		err = timed(&encode, func() error { return f.Stills.Write(ctx, t.out, picture) })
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

// A task is one file of a folder.
type task struct{ in, out string }

// A listing is what a folder holds, except hidden files.
type listing struct {
	tasks      []task
	others     []string // files that are skipped
	hasFolders bool
}

// listFolder lists the input's pictures, in the order of their paths.
func (r *runner) listFolder() (l listing, err error) {
	output, _ := os.Stat(r.Out)
	if err := l.add(r.In, r.Out, r.Recursive, output); err != nil || len(l.tasks) > 0 {
		return l, err
	} else if l.hasFolders && !r.Recursive {
		return l, fmt.Errorf("%s holds no pictures; --recursive does the folders inside it", r.In)
	}
	return l, fmt.Errorf("%s holds no pictures", r.In)
}

// add lists one folder. It does not enter the output, which may not exist, or follow links to folders.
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
	outputs := make([]string, len(l.tasks))
	for i, t := range l.tasks {
		outputs[i] = t.out
	}
	if err := r.checkStills(outputs...); err != nil {
		return nil, err
	}
	first, end := r.Shard.span(len(l.tasks))
	isDone := func(t task) bool { return r.SkipExisting && media.LooksFinished(t.out) }
	return slices.DeleteFunc(l.tasks[first:end], isDone), r.confirm(ctx, outputs[first:end]...)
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
