package media

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Workers is how many stills are decoded, and how many encoded, at once. Each
// holds a picture, so the count bounds the memory.
func Workers() int { return min(runtime.GOMAXPROCS(0), 16) }

// A Sequence reads numbered stills in order, decoding ahead in parallel.
type Sequence struct {
	pattern Pattern
	ahead   chan chan decoded
	stop    context.CancelFunc

	first *decoded // taken early for its layout
	info  Info
}

type decoded struct {
	Still
	number int
	err    error
}

// OpenSequence starts to read the files with those numbers, of which there must be some.
func (s Stills) OpenSequence(ctx context.Context, p Pattern, numbers []int) (*Sequence, error) {
	ctx, stop := context.WithCancel(ctx)
	q := &Sequence{pattern: p, ahead: make(chan chan decoded, Workers()), stop: stop}
	go func() {
		defer close(q.ahead)
		for _, number := range numbers {
			result := make(chan decoded, 1)
			select {
			case q.ahead <- result:
			case <-ctx.Done():
				return
			}
			go func() {
				still, err := s.Read(p.Path(number))
				result <- decoded{still, number, err}
			}()
		}
	}()
	first := q.next(ctx)
	if first.err != nil {
		stop()
		return nil, first.err
	}
	q.first, q.info = &first, first.Info()
	q.info.Frames = len(numbers)
	if q.info.Alpha == pixel.Opaque {
		q.info.Alpha = pixel.Straight // later frames may not be
	}
	return q, nil
}

func (q *Sequence) next(ctx context.Context) decoded {
	if first := q.first; first != nil {
		q.first = nil
		return *first
	}
	result, ok := <-q.ahead
	if !ok && ctx.Err() == nil {
		return decoded{err: io.EOF}
	}
	select {
	case d := <-result:
		return d
	case <-ctx.Done():
		return decoded{err: ctx.Err()}
	}
}

// Next returns the next still, whatever its layout, or io.EOF.
func (q *Sequence) Next(ctx context.Context) (Still, Stamp, error) {
	d := q.next(ctx)
	return d.Still, Stamp{Number: d.number, Origin: &d.Origin}, d.err
}

// First returns the first still, until that has been read.
func (q *Sequence) First() Still { return q.first.Still }

// Info implements [Source] with the first frame's layout.
func (q *Sequence) Info() Info { return q.info }

// Read implements [Source].
func (q *Sequence) Read(ctx context.Context, f *pixel.Frame) (Stamp, error) {
	next, stamp, err := q.Next(ctx)
	if err != nil {
		return stamp, err
	}
	if err := f.CopyFrom(next.Frame); err != nil {
		return stamp, fmt.Errorf("%s does not match the earlier frames: %w", q.pattern.Path(stamp.Number), err)
	}
	f.Layout = pixel.WithColor(f.Layout, next.Layout) // each file has its own profile
	return stamp, nil
}

// Transparent reports whether any of the files is. It reads them up to the first that is.
func (s Stills) Transparent(ctx context.Context, p Pattern, numbers []int) (bool, error) {
	s.Skip, s.KeepMetadata, s.Warn = allPasses, false, func(string) {}
	q, err := s.OpenSequence(ctx, p, numbers)
	if err != nil {
		return false, err
	}
	defer q.Close()
	for range numbers {
		if d := q.next(ctx); d.err != nil || d.Alpha != pixel.Opaque {
			return d.err == nil, d.err
		}
	}
	return false, nil
}

// Close implements [Source].
func (q *Sequence) Close() { q.stop() }

type sequenceSink struct {
	stills  Stills
	pattern Pattern
	source  Info

	encoders errgroup.Group
	failed   atomic.Bool
}

// NewSequenceSink writes each frame under its number, encoding in parallel. Each
// file appears whole or not at all.
func (s Stills) NewSequenceSink(p Pattern, source Info) Sink {
	sink := &sequenceSink{stills: s, pattern: p, source: source}
	sink.encoders.SetLimit(Workers())
	return sink
}

func (s *sequenceSink) Layout() pixel.Layout {
	return s.stills.Layout(s.pattern.Path(0), s.source.Layout, s.source.Origin)
}

func (s *sequenceSink) Write(ctx context.Context, f pixel.Frame, stamp Stamp) error {
	if s.failed.Load() {
		return s.encoders.Wait()
	}
	path := s.pattern.Path(stamp.Number)
	own := f
	if !stamp.Owned {
		own = pixel.NewFrame(f.Layout)
		if err := own.CopyFrom(f); err != nil {
			return err
		}
	}
	// A stream's context ends with its last frame, before that is encoded.
	ctx = context.WithoutCancel(ctx)
	s.encoders.Go(func() error {
		err := s.stills.Write(ctx, path, Still{Frame: own, Origin: s.source.origin(stamp)})
		s.failed.CompareAndSwap(false, err != nil)
		return err
	})
	return nil
}

func (s *sequenceSink) Commit(context.Context) error { return s.encoders.Wait() }

// Discard finishes the frames being encoded, so that a resumed run need not redo them.
func (s *sequenceSink) Discard(context.Context) { _ = s.encoders.Wait() }

// Exists reports whether anything is at path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// LooksFinished reports whether an output is there for a resumed run to leave. An empty file is what a crash
// or a render farm's placeholder leaves, and a stream says if it was interrupted.
func LooksFinished(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !outfile.IsUnfinished(path))
}

// A stillSink takes a stream of exactly one frame.
type stillSink struct {
	stills Stills
	path   string
	stdout io.Writer
	source Info
	still  *Still
}

// NewStillSink writes a stream's only frame to an image file, or as PNG to a pipe.
func (s Stills) NewStillSink(path string, stdout io.Writer, source Info) Sink {
	return &stillSink{stills: s, path: path, stdout: stdout, source: source}
}

func (s *stillSink) Layout() pixel.Layout {
	return s.stills.Layout(s.path, s.source.Layout, s.source.Origin)
}

func (s *stillSink) Write(_ context.Context, f pixel.Frame, stamp Stamp) error {
	if s.still != nil {
		return fmt.Errorf("%s holds one picture, but the input has more: "+
			"name a video, or a sequence such as frame_%%04d.png", s.path)
	}
	s.still = &Still{Frame: f, Origin: s.source.origin(stamp)}
	if stamp.Owned {
		return nil
	}
	s.still.Frame = pixel.NewFrame(f.Layout)
	return s.still.CopyFrom(f)
}

func (s *stillSink) Commit(ctx context.Context) error {
	if s.path == Stdio {
		return s.stills.Encode(ctx, OutputName(s.path), s.stdout, *s.still)
	}
	return s.stills.save(ctx, s.path, *s.still)
}

func (s *stillSink) Discard(context.Context) {}
