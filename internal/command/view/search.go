package view

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/vkfx/vkfx/internal/command/view/find"
	"github.com/vkfx/vkfx/internal/command/view/overlay"
)

// A search is the dialog that adds to the chain.
type search struct {
	textBox
	index *find.Index

	query string // that found is for
	found []find.Entry
	at    int   // the selected one of those
	first int   // on show
	err   error // why the selected one was refused
}

// openSearch looks in the current folder, and beside the inputs and the chain's files.
func (v *Viewer) openSearch() {
	folders := []string{"."}
	for _, path := range slices.Concat(v.Saves.Read, v.Session.Stack().Files()) {
		if folder := filepath.Dir(path); !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	index := find.In(folders)
	v.dialog = &search{index: index, found: index.Search("")}
}

// update searches again if the text has changed.
func (s *search) update() {
	if s.query != s.text() {
		s.query, s.found, s.at, s.first, s.err = s.text(), s.index.Search(s.text()), 0, 0, nil
	}
}

const (
	searchRows               = 14
	nameColumns, kindColumns = 20, 9
)

// lines has as many rows whatever is found, so that the text stays where it is.
func (s *search) lines(room grid) []overlay.Line {
	s.update()
	rows := min(max(room.rows-6, 1), searchRows)
	s.first = min(max(s.first, s.at-rows+1), s.at)
	lines := []overlay.Line{
		overlay.Text(padded("Add an effect, a preset, a table or a shader", room.columns), overlay.Selected), s.line(room.columns),
	}
	for i := s.first; i < s.first+rows; i++ {
		lines = append(lines, s.row(i, room.columns))
	}
	if s.err != nil {
		return append(lines, errorLines(s.err, room.columns)...)
	}
	keys := fmt.Sprintf("%d found. Up and Down select, and Enter adds.", len(s.found))
	if len(s.found) == 0 {
		keys = "Nothing found. Try a file's path, or chain text such as gaussian=4."
	}
	return append(lines, overlay.Text(padded(keys, room.columns), overlay.Dim))
}

func (s *search) row(i, columns int) overlay.Line {
	if i >= len(s.found) {
		return nil
	}
	e := s.found[i]
	line := overlay.Line{
		{Text: " " + padded(e.Name, nameColumns)},
		{Text: " " + padded(string(e.Kind), kindColumns-1), Style: overlay.Dim},
		{Text: padded(e.Help, max(columns-nameColumns-kindColumns-1, 1)), Style: overlay.Dim},
	}
	for c := range line {
		line[c].Target = target(dialogChoice, i)
		if i == s.at {
			line[c].Boxed, line[c].Fill, line[c].Style = true, 1, overlay.Plain
		}
	}
	return line
}

func (s *search) press(v *Viewer, p Press) {
	s.update()
	switch p.Key {
	case Up, Down:
		s.at, s.err = max(min(s.at+direction(p.Key == Up), len(s.found)-1), 0), nil
	case Enter:
		s.choose(v, s.at)
	default:
		s.edit(p.Key)
	}
}

func (s *search) choose(v *Viewer, index int) {
	if index >= len(s.found) {
		return
	}
	s.at, s.err = index, v.Session.Try(s.found[index].AddTo(v.Session.Stack()))
	if s.err == nil {
		v.dialog = nil
	}
}
