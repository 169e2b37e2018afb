package apply

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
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
	result := media.Still{Frame: frame, Origin: f.follow(t.in, picture.Origin, frame.Layout)}
	f.starting.Unlock()
	return result, <-done
}

// do reports a file's own failure, and returns one that every other file would meet.
func (f *folderRun) do(ctx context.Context, t task) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	defer f.Progress.Advance()
	var decode, encode time.Duration
	var picture media.Still
	err := timed(&decode, func() (err error) { picture, err = f.Stills.For(t.out).Read(t.in, false); return err })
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
	case ctx.Err() != nil || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, device.ErrDeviceLost) || errors.Is(err, device.ErrValidation):
		return err
	default:
		f.failed++
		f.Report(err.Error())
	}
	return nil
}
