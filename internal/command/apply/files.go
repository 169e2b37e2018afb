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
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
)

func (r *runner) stillLayout(path string, l compute.Layout) compute.Layout {
	return r.stills.Layout(path, r.override(l))
}

func (r *runner) runStill(ctx context.Context, picture media.Still, out kind) error {
	if len(r.DecoderArgs) > 0 {
		return r.noDecoder()
	}
	if pattern, _ := media.ParsePattern(r.Out); out == sequence && pattern.MayBeText() {
		if out = still; r.isDone() {
			return nil
		}
	}
	if err := r.openFurther(ctx, false, nil); err != nil {
		return err
	}
	if _, err := r.layouts(picture); err != nil {
		return err
	}
	r.stats.Frames, r.stats.Decode = 1, time.Since(r.started)
	write := func() error { return r.stills.Write(ctx, r.Out, picture) }
	layout := r.stillLayout(r.Out, picture.Layout)
	switch out {
	case still:
	case piped:
		write = func() error { return r.pipeStill(ctx, picture) }
	default:
		sink, err := r.sink(ctx, out, media.Info{Layout: picture.Layout}, ffmpeg.SinkOptions{})
		if err != nil {
			return err
		}
		defer sink.Discard(ctx)
		layout, write = sink.Layout(), func() error {
			if err := sink.Write(ctx, picture.Frame, media.Stamp{Number: 1, Gray: picture.Gray}); err != nil {
				return err
			}
			return sink.Commit(ctx)
		}
	}
	dst := compute.Frames{compute.Color: {Layout: layout}}
	if err := timed(&r.stats.Device, func() error { return r.program.Run(ctx, dst, r.frames(picture)) }); err != nil {
		return err
	}
	picture.Frame = dst[compute.Color]
	return timed(&r.stats.Encode, write)
}

func (r *runner) pipeStill(ctx context.Context, picture media.Still) error {
	if r.Out == media.Stdio {
		return r.stills.Encode(ctx, "standard output", r.Stdout, imagefile.PNG, picture)
	}
	file, err := outfile.Create(r.Out)
	if err != nil {
		return err
	}
	defer file.Discard()
	return r.stills.Encode(ctx, r.Out, file, imagefile.PNG, picture)
}

// A task is one file of a folder.
type task struct{ in, out string }

// allTasks lists the folder's pictures. Hidden files and folders inside are passed
// over, and a format that cannot be written becomes PNG.
func (r *runner) allTasks() ([]task, error) {
	entries, err := os.ReadDir(r.In)
	if err != nil {
		return nil, media.Named(r.In, err)
	}
	taken := map[string]bool{}
	for _, e := range entries {
		taken[strings.ToLower(e.Name())] = true
	}
	var all []task
	for _, e := range entries {
		name, path := e.Name(), filepath.Join(r.In, e.Name())
		if info, err := os.Stat(path); !media.IsStillName(name) || name[0] == '.' || err == nil && !info.Mode().IsRegular() {
			continue
		}
		if media.CheckStillName(name) != nil {
			name = strings.TrimSuffix(name, filepath.Ext(name)) + ".png"
			for stem := e.Name(); taken[strings.ToLower(name)]; stem += "_" {
				name = stem + ".png"
			}
			taken[strings.ToLower(name)] = true
		}
		all = append(all, task{path, filepath.Join(r.Out, name)})
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s holds no pictures", r.In)
	}
	return all, nil
}

// tasks lists the pictures that this shard has yet to do.
func (r *runner) tasks() ([]task, error) {
	all, err := r.allTasks()
	if err != nil {
		return nil, err
	}
	first, end := r.Shard.span(len(all))
	var wanted []task
	for _, t := range all[first:end] {
		if !r.SkipExisting || !media.Exists(t.out) {
			wanted = append(wanted, t)
		}
	}
	return wanted, nil
}

// runFolder decodes and encodes in parallel, while files follow each other through the device.
func (r *runner) runFolder(ctx context.Context) error {
	tasks, err := r.tasks()
	if err != nil {
		return err
	}
	if err := r.openFurther(ctx, false, nil); err != nil {
		return err
	}
	// Only a render can bring its own depth.
	standIn := media.Still{Frame: compute.Frame{Layout: compute.Layout{Size: anySize}}}
	if slices.ContainsFunc(tasks, func(t task) bool { return strings.EqualFold(filepath.Ext(t.in), ".exr") }) {
		standIn.Depth = standIn.Frame
	}
	if _, err := r.layouts(standIn); err != nil {
		return err
	}
	if err := os.MkdirAll(r.Out, 0o777); err != nil {
		return err
	}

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

// process runs a picture as a first frame.
func (f *folderRun) process(ctx context.Context, picture media.Still, l compute.Layout) (compute.Frame, error) {
	f.starting.Lock()
	f.program.Reset()
	f.program.SetClock(compute.Clock{})
	frame, done, err := f.start(ctx, picture, l)
	f.starting.Unlock()
	if err != nil {
		return frame, err
	}
	return frame, <-done
}

// do reports a file's own failure, and returns one that every other file would meet.
func (f *folderRun) do(ctx context.Context, t task) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	defer f.Progress.Advance()
	var decode, encode time.Duration
	var picture media.Still
	err := timed(&decode, func() (err error) { picture, err = f.stills.Read(t.in, false); return err })
	if err == nil {
		if picture.Frame, err = f.process(ctx, picture, f.stillLayout(t.out, picture.Layout)); err != nil {
			err = media.Named(t.in, err)
		}
	}
	if err == nil {
		err = timed(&encode, func() error { return f.stills.Write(ctx, t.out, picture) })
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

var anySize = image.Pt(64, 64)
