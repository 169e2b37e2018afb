package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/files/overwrite"
	"github.com/vkfx/vkfx/internal/printable"
	"github.com/vkfx/vkfx/passes"
)

// Saves say where a viewer writes. An empty path stands for a name in the current folder that no file has.
type Saves struct {
	Preset, Frame string
	Read          []string       // the inputs, which it must never replace
	Device        *device.Device // converts frames for their files
}

// unused returns the first of look.toml, look-2.toml and so on that does not exist.
func unused(stem, extension string) string {
	path := stem + extension
	for n := 2; media.Exists(path); n++ {
		path = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return path
}

// PresetText returns the look as a preset for a file in a folder, once it has seen that it plans the same work.
func (s *Session) PresetText(folder string) (string, error) {
	space, plain := compute.Working, s.options
	plain.Linear = false
	if s.options.Linear {
		space = compute.Linear
	}
	text, err := edit.PresetText(s.Stack().Chain(), space, folder)
	if err != nil {
		return "", err
	}
	saved, err := passes.ParsePreset(text, folder)
	if err != nil {
		return "", fmt.Errorf("these effects cannot be one preset: %w", err)
	}
	want, wantErr := compute.Compile(s.Stack().Chain().Build, s.inputs, s.options)
	got, err := compute.Compile(passes.Chain{saved}.Build, s.inputs, plain)
	if err = cmp.Or(wantErr, err); err != nil {
		return "", err
	}
	if !slices.EqualFunc(got.Steps, want.Steps, func(a, b compute.Step) bool {
		return a.Name == b.Name && slices.Equal(a.Reads, b.Reads) &&
			slices.Equal(a.Loaded, b.Loaded) && slices.Equal(a.Stored, b.Stored)
	}) {
		return "", errors.New("as one preset these effects would give another picture, because a within follows a preset: " +
			"press P to print them as flags instead")
	}
	return text, nil
}

// presetPath keeps to one file for as long as the viewer runs, unless that was its own choice and is now in the chain.
func (v *Viewer) presetPath() string {
	if v.Saves.Preset == "" && (v.look == "" || v.Session.reads(v.look)) {
		return unused("look", ".toml")
	}
	return cmp.Or(v.Saves.Preset, v.look)
}

// reads reports whether a file is one of the chain's presets.
func (s *Session) reads(path string) bool {
	return overwrite.Files{Read: s.Stack().PresetPaths(), Written: []string{path}}.Check() != nil
}

func (v *Viewer) savePreset() error {
	s, path := v.Session, v.presetPath()
	replaced := s.reads(path)
	err := v.writePreset(path)
	if err == nil && replaced {
		// The file now holds the whole look, so what lay around it in the chain would run twice.
		var whole *passes.Preset
		if whole, err = passes.ReadPreset(path); err == nil {
			s.Amend(edit.FromChain(passes.Chain{whole}).Select(s.Stack().At), nil)
		}
	}
	if err == nil {
		v.look = path
		s.markSaved()
	}
	v.saved(path, err)
	return err
}

func (v *Viewer) writePreset(path string) error {
	text, err := v.Session.PresetText(filepath.Dir(path))
	if err = cmp.Or(err, v.Saves.Check(v.Session.Stack())); err != nil {
		return err
	}
	file, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := io.WriteString(file, text); err != nil {
		return err
	}
	return file.Commit()
}

// Check refuses to write over what is read. Only the preset may replace a preset.
func (s Saves) Check(stack edit.Stack) error {
	all, presets := stack.Files(), stack.PresetPaths()
	others := slices.DeleteFunc(slices.Clone(all), func(path string) bool { return slices.Contains(presets, path) })
	return cmp.Or(
		overwrite.Files{Read: slices.Concat(s.Read, others), Written: []string{s.Preset}, Output: "the preset to save"}.Check(),
		overwrite.Files{Read: slices.Concat(s.Read, all), Written: []string{s.Frame}, Output: "the frame to save"}.Check())
}

// saveFrame writes the result that the screen has fetched.
func (v *Viewer) saveFrame(ctx context.Context) {
	path := cmp.Or(v.Saves.Frame, unused("frame", ".png"))
	v.saved(path, v.writeFrame(ctx, path))
}

func (v *Viewer) writeFrame(ctx context.Context, path string) error {
	result, err := v.screen.Fetched()
	if err = cmp.Or(err, v.Saves.Check(v.Session.Stack())); err != nil {
		return err
	}
	convert, err := compute.Load(v.Saves.Device, passes.Chain{}.Build, compute.Options{})
	if err != nil {
		return err
	}
	defer convert.Close()
	stills := media.Stills{Warn: v.Session.report}
	dst := compute.Frames{compute.Color: {Layout: stills.Layout(path, result.Layout, media.Origin{})}}
	if err := convert.Run(ctx, dst, compute.Frames{compute.Color: result}); err != nil {
		return err
	}
	return stills.Write(ctx, path, media.Still{Frame: dst[compute.Color]})
}

// saved tells the user, in the window and on standard output.
func (v *Viewer) saved(path string, err error) {
	v.Session.fail(&v.Session.editErr, err)
	if err == nil {
		v.status = "Saved " + path
		fmt.Fprintln(v.Stdout, printable.Line(path))
	}
	v.redraw = true
}
