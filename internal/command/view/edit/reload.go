package edit

import (
	"cmp"
	"slices"

	"github.com/vkfx/vkfx/passes"
)

// PresetPaths are the files that the stack's presets were read from.
func (s Stack) PresetPaths() (paths []string) {
	for _, p := range s.passes {
		if p.preset != nil && p.index == 0 && p.preset.Path != "" {
			paths = append(paths, p.preset.Path)
		}
	}
	return paths
}

// Files lists what the stack was read from, with the files of items that are off.
func (s Stack) Files() []string {
	paths := s.PresetPaths()
	for _, it := range s.Items {
		paths = append(paths, passes.Chain{it.Effect}.Files()...)
	}
	return paths
}

// RereadPreset starts the presets over from their files, and keeps the cursor and the plain effects.
func (s Stack) RereadPreset() (Stack, error) {
	var failure error
	chain := s.chain(func(first int) *passes.Preset {
		p, err := passes.ReadPreset(s.passes[first].preset.Name)
		failure = cmp.Or(failure, err)
		return p
	})
	if failure != nil {
		return s, failure
	}
	return FromChain(chain).Select(s.At).SelectField(s.Field).RereadFiles()
}

// RereadFiles reads the items' shaders and LUTs again, and keeps every edit but
// the values of push constants that are gone.
func (s Stack) RereadFiles() (_ Stack, err error) {
	next := s
	next.Items = slices.Clone(s.Items)
	for i, it := range s.Items {
		if next.Items[i].Effect, err = reread(it.Effect); err != nil {
			return s, err
		}
	}
	return next.SelectField(0), nil
}

// reread starts from the file and its macros alone, and gives it each value that it still takes.
func reread(e passes.Effect) (passes.Effect, error) {
	info := Item{Effect: e}.info()
	if len(info.Params) == 0 || info.Params[0].Name != fileParam {
		return e, nil
	}
	decidesCode := func(p passes.Param) bool { return p.IsPath || p.Name == defineParam }
	fileOnly := info
	fileOnly.Params = slices.DeleteFunc(slices.Clone(info.Params), func(p passes.Param) bool { return !decidesCode(p) })
	fresh, err := passes.Parse(fileOnly.Text())
	if err != nil {
		return nil, err
	}
	e = fresh[0]
	for _, p := range slices.DeleteFunc(info.Params, decidesCode) {
		sameName := func(now passes.Param) bool { return now.Name == p.Name }
		if p.Value != "" && slices.ContainsFunc(Item{Effect: e}.info().Params, sameName) {
			if e, err = passes.With(e, p.Name, p.Value); err != nil {
				return nil, err
			}
		}
	}
	return e, nil
}
