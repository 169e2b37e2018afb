// Package inputs opens what apply, bench and the viewer read: the main input and the auxiliary ones. Each is a still,
// a numbered sequence or a stream. A new kind of source needs a kind in package kind, and a case in [Opener.Open].
package inputs

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/overwrite"
	"github.com/vkfx/vkfx/passes"
)

// A Spec is what the command line says about the inputs.
type Spec struct {
	In     string             // the main input's path, which may be empty
	Aux    map[string]string  // the auxiliary inputs' paths, by name
	Scales map[string]float32 // the factors of --depth-scale and the like, by the input's name

	Raw         *compute.Layout // of headerless frames; its size may be missing
	Layer       string          // of an EXR
	DecoderArgs []string        // ffmpeg's, for In
	Animate     bool            // whether In is read as a stream if it is a GIF or an animated PNG

	// These override what the main input says about itself.
	Alpha     *compute.Alpha
	Matrix    compute.Matrix
	FullRange *bool
	Color     media.ColorOverride

	Stdin  io.Reader
	Report func(message string) // it may be called from any goroutine
}

// InName is what messages call the main input.
func (s Spec) InName() string { return media.InputName(s.In) }

// AuxNames lists the auxiliary inputs in a fixed order.
func (s Spec) AuxNames() []string { return slices.Sorted(maps.Keys(s.Aux)) }

// KindOf returns the kind of an input's path.
func (s Spec) KindOf(path string) kind.Kind { return kind.OfInput(path, s.Raw != nil) }

// Paths lists the inputs' paths, without any #CHANNEL.
func (s Spec) Paths() []string {
	paths := []string{s.In}
	for _, name := range s.AuxNames() {
		_, path := media.Stills{}.Auxiliary(name, compute.ColorContent, s.Aux[name])
		paths = append(paths, path)
	}
	return paths
}

// Files lists what is read, with each frame of a sequence. Opening reports whatever cannot be listed.
func (s Spec) Files() (files overwrite.Files) {
	for _, path := range s.Paths() {
		if path == media.Stdio {
			files.Stdin = s.Stdin
			continue
		}
		files.Read = append(files.Read, path)
		if s.KindOf(path) == kind.Sequence {
			found, _ := media.ListSequence(path)
			files.Read = append(files.Read, found.Paths(found.Numbers)...)
		}
	}
	return files
}

// Override applies the flags that say what the main input's samples mean.
func (s Spec) Override(l compute.Layout) compute.Layout {
	if s.Alpha != nil && (l.Alpha != compute.Opaque || *s.Alpha == compute.DataAlpha) {
		l.Alpha = *s.Alpha
	}
	if s.FullRange != nil {
		l.YUV.FullRange = *s.FullRange
	}
	l.YUV.Matrix = cmp.Or(s.Matrix, l.YUV.Matrix)
	return s.Color.Apply(l)
}

// Adjust applies the flags to each frame's layout, in place, and returns frames.
func (s Spec) Adjust(frames compute.Frames) compute.Frames {
	for name, f := range frames {
		if name == compute.Color {
			f.Layout = s.Override(f.Layout)
		} else if factor, scaled := s.Scales[name]; scaled {
			passes.AuxInputNamed(name).Scale(&f.Layout, factor)
		}
		frames[name] = f
	}
	return frames
}
