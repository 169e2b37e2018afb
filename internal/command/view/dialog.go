package view

import (
	"fmt"

	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/command/view/overlay"
	"github.com/vkfx/vkfx/internal/printable"
)

// A dialog is a panel in the middle of the window. While it is open it gets every key, so no shortcut fires.
// Esc, or a click outside it, closes it.
type dialog interface {
	lines(room grid) []overlay.Line
	press(v *Viewer, p Press)
	// choose is for a click on one of its cells of the kind dialogChoice.
	choose(v *Viewer, index int)
}

// A typist is a dialog that takes text.
type typist interface{ insert(r rune) }

// A grid is a size in characters.
type grid struct{ columns, rows int }

// dialogColumns is the width of a dialog in a window that has the room.
const dialogColumns = 76

// Type says that a character has been typed or pasted.
func (v *Viewer) Type(r rune) {
	if t, ok := v.dialog.(typist); ok && !v.muted {
		t.insert(r)
		v.redraw = true
	}
	v.muted = false
}

// padded cuts text to so many columns, or fills them with spaces.
func padded(text string, columns int) string {
	runes := []rune(printable.Line(text))
	if len(runes) > columns {
		return string(runes[:max(columns-1, 0)]) + "…"
	}
	return fmt.Sprintf("%-*s", columns, string(runes))
}

func errorLines(err error, columns int) []overlay.Line {
	if err == nil {
		return nil
	}
	return overlay.Wrapped(printable.Line(usage.Explain(err)), columns, overlay.Wrong)
}

// Quit ends the run, but first asks about any unsaved edits. It reports whether it has ended the run.
func (v *Viewer) Quit() bool {
	if v.quit {
		v.fetching = false // asked again, it stops waiting for a frame to be saved
		return true
	}
	v.quit, v.redraw = !v.Session.Unsaved(), true
	if !v.quit {
		v.dialog, v.mouse.held = &quitQuestion{path: v.presetPath()}, 0
	}
	return v.quit
}

// A quitQuestion asks what to do with unsaved edits.
type quitQuestion struct {
	path string // that the look would be saved to
	err  error  // from saving it
}

// The answers.
const (
	saveAndQuit = iota
	discardAndQuit
	keepEditing
)

func (q *quitQuestion) lines(room grid) []overlay.Line {
	var buttons []overlay.Cell
	for i, label := range []string{" Save and quit (Enter) ", " Discard (D) ", " Cancel (Esc) "} {
		buttons = append(buttons, overlay.Cell{Text: label, Target: target(dialogChoice, i), Boxed: true})
	}
	buttons[saveAndQuit].Fill = 1
	lines := overlay.Wrapped("The look has unsaved edits.", room.columns, overlay.Selected)
	lines = append(lines, overlay.Wrapped("Save it as "+printable.Line(q.path)+"?", room.columns, overlay.Plain)...)
	lines = append(append(lines, errorLines(q.err, room.columns)...), nil)
	return append(lines, overlay.Flowed(buttons, room.columns)...)
}

func (q *quitQuestion) press(v *Viewer, p Press) {
	if answer, ok := map[Key]int{Enter: saveAndQuit, Save: saveAndQuit, "d": discardAndQuit}[p.Key]; ok && !p.Held {
		q.choose(v, answer)
	}
}

func (q *quitQuestion) choose(v *Viewer, answer int) {
	switch answer {
	case saveAndQuit:
		q.err = v.savePreset()
		v.quit = q.err == nil
	case discardAndQuit:
		v.quit = true
	}
	if v.quit || answer == keepEditing {
		v.dialog = nil
	}
}
