package view

import (
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/internal/printable"
)

// A Key is a letter in lower case, or one of the names below.
type Key string

// The keys that type nothing.
const (
	Up        Key = "Up"
	Down      Key = "Down"
	Left      Key = "Left"
	Right     Key = "Right"
	Tab       Key = "Tab"
	Enter     Key = "Enter"
	Backspace Key = "Backspace"
	Delete    Key = "Delete"
	Space     Key = "Space"
	Escape    Key = "Esc"
	F1        Key = "F1"
	F2        Key = "F2"
	Home      Key = "Home"
	End       Key = "End"
	SelectAll Key = "Ctrl+A"
	Comma     Key = "Comma"
	Period    Key = "Period"
	Undo      Key = "Ctrl+Z"
	Save      Key = "Ctrl+S"
)

// A Press is a key going down, or being held.
type Press struct {
	Key         Key
	Shift, Held bool
}

// direction is -1 if back holds, and else 1.
func direction(back bool) int {
	if back {
		return -1
	}
	return 1
}

type binding struct {
	keys    []Key
	help    string
	repeats bool
	act     func(v *Viewer, s *Session, p Press)
}

var bindings = []binding{
	{[]Key{Up, Down}, "select an effect; Shift moves it", true, func(_ *Viewer, s *Session, p Press) {
		by := direction(p.Key == Up)
		if p.Shift {
			s.Edit(s.Stack().MoveTo(s.Stack().At+by), nil)
		} else {
			s.Move(s.Stack().Select(by))
		}
	}},
	{[]Key{Enter}, "switch it on or off", false, func(_ *Viewer, s *Session, _ Press) { s.Edit(s.Stack().Toggle(), nil) }},
	{[]Key{Tab}, "select a parameter; Shift goes back", true, func(_ *Viewer, s *Session, p Press) {
		s.Move(s.Stack().SelectField(direction(p.Shift)))
	}},
	{[]Key{Left, Right}, "change it; Shift for fine steps", true, func(_ *Viewer, s *Session, p Press) {
		s.Edit(s.Stack().Adjust(direction(p.Key == Left), p.Shift))
	}},
	{[]Key{"i", F2}, "type its value", false, func(v *Viewer, _ *Session, _ Press) { v.typeValue() }},
	{[]Key{Backspace}, "give it its default", false, func(_ *Viewer, s *Session, _ Press) { s.Edit(s.Stack().Reset()) }},
	{[]Key{"a"}, "search for something to add", false, func(v *Viewer, _ *Session, _ Press) { v.openSearch() }},
	{[]Key{"n"}, "make it the next effect; Shift goes back", false, func(_ *Viewer, s *Session, p Press) {
		s.Edit(s.Stack().Cycle(direction(p.Shift), s.Check))
	}},
	{[]Key{"x", Delete}, "remove it", false, func(_ *Viewer, s *Session, _ Press) { s.Edit(s.Stack().Remove(), nil) }},
	{[]Key{"z", Undo}, "undo; Shift redoes", true, func(_ *Viewer, s *Session, p Press) { s.Undo(p.Shift) }},
	{[]Key{"w", Save}, "save the look as a preset", false, func(v *Viewer, _ *Session, _ Press) {
		_ = v.savePreset() // the status line has the error
	}},
	{[]Key{"e"}, "save the result as a picture", false, func(v *Viewer, _ *Session, _ Press) { v.fetching = true }},
	{[]Key{"v"}, "view an input or a pass; Shift goes back", false, func(_ *Viewer, s *Session, p Press) {
		s.CycleView(direction(p.Shift))
	}},
	{[]Key{"f"}, "fit the picture, or show its own size", false, func(v *Viewer, _ *Session, _ Press) { v.toggleZoom() }},
	{[]Key{Comma, Period}, "go a frame back or on", true, func(v *Viewer, _ *Session, p Press) {
		v.stepBy(direction(p.Key == Comma))
	}},
	{[]Key{"p"}, "print the chain for vkfx apply", false, func(v *Viewer, _ *Session, _ Press) { v.print() }},
	{[]Key{"r"}, "reload the files", false, func(_ *Viewer, s *Session, _ Press) { s.Reload() }},
	{[]Key{"s"}, "hide the split, or centre it", false, func(v *Viewer, _ *Session, _ Press) { v.toggleSplit() }},
	{[]Key{Space}, "play or pause", false, func(v *Viewer, _ *Session, _ Press) { v.playing = !v.playing }},
	{[]Key{"t"}, "show or hide the times", false, func(v *Viewer, _ *Session, _ Press) { v.timed = !v.timed }},
	{[]Key{"g"}, "show or hide the histogram", false, func(v *Viewer, _ *Session, _ Press) {
		v.histogram.shown = !v.histogram.shown
	}},
	{[]Key{"o"}, "show or hide the panels", false, func(v *Viewer, _ *Session, _ Press) { v.panels = !v.panels }},
	{[]Key{"h", F1}, "show or hide this help", false, func(v *Viewer, _ *Session, _ Press) { v.help = !v.help }},
	{[]Key{"q", Escape}, "quit", false, func(v *Viewer, _ *Session, p Press) {
		if p.Key != Escape || !v.help {
			v.Quit()
		}
		v.help = false
	}},
}

// Press does what a key is for, if anything. It comes before [Viewer.Type], if the key also makes a character.
func (v *Viewer) Press(p Press) {
	if v.dialog != nil {
		v.pressInDialog(p)
		return
	}
	for _, b := range bindings {
		if slices.Contains(b.keys, p.Key) && (b.repeats || !p.Held) {
			v.status, v.mouse.held = "", 0
			b.act(v, v.Session, p)
			v.redraw = true
		}
	}
	v.opener, v.muted = p.Key, v.dialog != nil && len(p.Key) == 1
}

func (v *Viewer) pressInDialog(p Press) {
	if !p.Held {
		v.opener = ""
	}
	v.muted, v.redraw = p.Held && p.Key == v.opener && len(p.Key) == 1, true
	if p.Key != Escape {
		v.dialog.press(v, p)
	} else if !p.Held {
		v.dialog = nil
	}
}

// Redraw says that the window has changed its size or lost its contents.
func (v *Viewer) Redraw() { v.redraw = true }

func (v *Viewer) toggleSplit() {
	if v.split == 0 {
		v.split = 0.5
	} else {
		v.split = 0
	}
}

func (v *Viewer) print() {
	flags, err := v.Session.Stack().Flags("")
	if err == nil {
		_, err = fmt.Fprintln(v.Stdout, printable.Line(flags))
	}
	v.Session.fail(&v.Session.editErr, err)
}
