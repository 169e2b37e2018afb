// Package find lists what can be added to a chain, and searches it: effects, presets, look-up tables and shaders.
package find

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/passes"
)

// A Kind is what an entry adds. Its value is the word that users see.
type Kind string

// The kinds.
const (
	Effect Kind = "effect"
	Preset Kind = "preset"
	Table  Kind = "table"
	Shader Kind = "shader"
	Chain  Kind = "chain" // the query itself, as chain text
)

// An Entry is one thing that can be added.
type Entry struct {
	Kind Kind
	Name string // an effect's or a preset's, a file's without its folder, or chain text
	Path string // of a file
	Help string
}

// AddTo inserts the entry after a stack's selected item. Its file is read now.
func (e Entry) AddTo(s edit.Stack) (edit.Stack, error) {
	text := e.Name
	switch e.Kind {
	case Effect:
		info, err := passes.Lookup(e.Name)
		if err != nil {
			return s, err
		}
		return s.AddEffect(info)
	case Preset:
		p, err := passes.ReadPreset(cmp.Or(e.Path, e.Name))
		if err != nil {
			return s, err
		}
		return s.AddPreset(p), nil
	case Table, Shader:
		name := map[Kind]string{Table: "lut", Shader: "shader"}[e.Kind]
		text = passes.Info{Name: name, Params: []passes.Param{{Name: "file", Value: e.Path}}}.Text()
	case Chain:
	}
	chain, err := passes.Parse(text)
	return s.AddChain(chain), err
}

// An Index is the built-in entries, and those of some folders.
type Index struct {
	entries []Entry

	// typed has the files of the last folder that a query named.
	typedFolder string
	typed       []Entry
}

// In lists the built-in effects and presets, and the files in folders and in their subfolders, one level down.
func In(folders []string) *Index {
	var x Index
	for _, info := range edit.Addable() {
		x.entries = append(x.entries, Entry{Kind: Effect, Name: info.Name, Help: info.Summary})
	}
	slices.SortFunc(x.entries, func(a, b Entry) int { return cmp.Compare(a.Name, b.Name) })
	for _, name := range passes.Presets() {
		if p, err := passes.ReadPreset(name); err == nil {
			x.entries = append(x.entries, Entry{Kind: Preset, Name: name, Help: p.Description})
		}
	}
	x.entries = append(x.entries, filesIn(folders)...)
	return &x
}

// Search returns the entries that have every word of a query, with the best first. A query
// may also be a path, which finds files anywhere, or chain text.
func (x *Index) Search(query string) (found []Entry) {
	query = strings.TrimSpace(query)
	if e, ok := fileEntry(query); ok {
		found = append(found, e)
	}
	if strings.ContainsAny(query, "=,") {
		return append(found, Entry{Kind: Chain, Name: query, Help: "Adds these effects, written as for -e."})
	}
	matches := ranked(x.entries, query)
	if folder, name := filepath.Split(query); folder != "" {
		if folder != x.typedFolder {
			x.typedFolder, x.typed = folder, filesIn([]string{folder})
		}
		matches = append(ranked(x.typed, name), matches...)
	}
	seen := map[Entry]bool{}
	return slices.DeleteFunc(append(found, matches...), func(e Entry) bool {
		repeated := seen[e]
		seen[e] = true
		return repeated
	})
}

// ranked puts whole names first, then names that start with the query, names that hold it, and the rest.
func ranked(entries []Entry, query string) []Entry {
	query = strings.ToLower(query)
	var ranks [4][]Entry
	for _, e := range entries {
		name, all := strings.ToLower(e.Name), strings.ToLower(e.Name+" "+string(e.Kind)+" "+e.Help)
		lacks := func(word string) bool { return !strings.Contains(all, word) }
		tests := []bool{
			name == query, strings.HasPrefix(name, query), strings.Contains(name, query),
			!slices.ContainsFunc(strings.Fields(query), lacks),
		}
		if rank := slices.Index(tests, true); rank >= 0 {
			ranks[rank] = append(ranks[rank], e)
		}
	}
	return slices.Concat(ranks[:]...)
}
