package feed

import (
	"context"
	"fmt"
	"maps"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/passes"
)

// sequenceRate is that of vkfx apply.
const sequenceRate = 25

// listed returns the files of a path that names a sequence.
func listed(path string) (files media.Listing, is bool, err error) {
	pattern, is := media.ParsePattern(path)
	if !is || media.Exists(path) {
		return files, false, nil
	}
	if files, err = pattern.List(); err == nil && len(files.Numbers) == 0 {
		err = fmt.Errorf("no file is named like %s", path)
	}
	return files, true, err
}

// Files lists what the options have a feed read.
func (o Options) Files() (paths []string) {
	all := []string{o.Path}
	for name, path := range o.Inputs {
		_, path = media.Stills{}.Further(name, path)
		all = append(all, path)
	}
	for _, path := range all {
		files, _, _ := listed(path) // opening it reports any error
		paths = append(append(paths, path), files.Paths(files.Numbers)...)
	}
	return paths
}

// A sequence loops over numbered stills.
type sequence struct {
	stills media.Stills
	files  media.Listing
	reader *media.Sequence // from the next frame on, or nil
	first  compute.Frames
	made   int
}

func (s *sequence) next(ctx context.Context) (p Picture, err error) {
	numbers := s.files.Numbers
	at := s.made % len(numbers)
	if at == 0 || s.reader == nil {
		s.close()
		if s.reader, err = s.stills.OpenSequence(ctx, s.files.Pattern, numbers[at:], false); err != nil {
			return p, err
		}
		s.stills.Warn = func(string) {} // later loops would repeat the first's warnings
	}
	still, _, err := s.reader.Next(ctx)
	if err != nil {
		return p, err
	}
	if still.Alpha == compute.Opaque {
		still.Alpha = s.reader.Info().Alpha
	}
	p = pictureAt(at, sequenceRate)
	p.Frames, p.Count, p.Cut, p.Clock.Offset, p.due = still.Frames(), len(numbers), at == 0, numbers[at]-1-at, pictureAt(s.made, sequenceRate).due
	s.made++
	if s.first == nil {
		s.first = p.Frames
	}
	if !maps.EqualFunc(p.Frames, s.first, alike) {
		return p, unlike(s.files.Path(numbers[at]))
	}
	return p, nil
}

func alike(a, b compute.Frame) bool { return a.Size == b.Size && a.Format == b.Format }

func unlike(path string) error { return fmt.Errorf("%s is unlike the frames before it", path) }

func (s *sequence) seek(frame int) {
	s.close()
	s.made = frame
}

func (s *sequence) close() {
	if s.reader != nil {
		s.reader.Close()
	}
	s.reader = nil
}

// A further input is a still, or a sequence that keeps step with the picture and holds its last frame.
type further struct {
	name   string
	stills media.Stills
	paths  []string
	last   compute.Frame
}

func (o Options) openFurther(stills media.Stills) (all []*further, _ error) {
	for name, path := range o.Inputs {
		reader, path := stills.Further(name, path)
		files, is, err := listed(path)
		if err != nil {
			return nil, err
		}
		f := &further{name: name, stills: reader, paths: []string{path}}
		all = append(all, f)
		if is {
			f.paths = files.Paths(files.Numbers)
		}
	}
	return all, nil
}

func (f *further) addTo(p *Picture) error {
	delete(p.Frames, f.name)
	first := f.last.Layout == compute.Layout{}
	if !first && len(f.paths) == 1 {
		return nil
	}
	path := f.paths[min(p.At, len(f.paths)-1)]
	still, err := f.stills.Read(path, passes.IsData(f.name))
	if err != nil {
		return err
	} else if !first && !alike(still.Frame, f.last) {
		return unlike(path)
	}
	f.last, f.stills.Warn = still.Frame, func(string) {}
	if p.Frames == nil {
		p.Frames = compute.Frames{}
	}
	p.Frames[f.name] = f.last
	return nil
}
