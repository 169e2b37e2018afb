package view

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/command/view/overlay"
)

// longestText bounds what a paste can bring.
const longestText = 4096

// A textBox is a line of text that is being typed.
type textBox struct {
	runes    []rune
	caret    int
	selected bool // whether all of it is, so that typing replaces it
}

func (b *textBox) text() string { return string(b.runes) }

func (b *textBox) insert(r rune) {
	if unicode.IsControl(r) || len(b.runes) >= longestText && !b.selected {
		return
	} else if b.selected {
		*b = textBox{}
	}
	b.runes = slices.Insert(b.runes, b.caret, r)
	b.caret++
}

// edit moves the caret, or deletes.
func (b *textBox) edit(key Key) {
	switch {
	case key == SelectAll:
		b.selected = true
		return
	case b.selected && (key == Backspace || key == Delete):
		*b = textBox{}
	case key == Home:
		b.caret = 0
	case key == End:
		b.caret = len(b.runes)
	case key == Left || key == Right:
		b.caret = min(max(b.caret+direction(key == Left), 0), len(b.runes))
	case key == Backspace && b.caret > 0:
		b.caret--
		b.runes = slices.Delete(b.runes, b.caret, b.caret+1)
	case key == Delete && b.caret < len(b.runes):
		b.runes = slices.Delete(b.runes, b.caret, b.caret+1)
	default:
		return
	}
	b.selected = false
}

// line scrolls the text so that the caret shows.
func (b *textBox) line(columns int) overlay.Line {
	room := max(columns-2, 1)
	first := max(b.caret-room, 0)
	shown := b.runes[first:min(first+room, len(b.runes))]
	before := overlay.Cell{Text: string(shown[:b.caret-first]), Boxed: true}
	after := overlay.Cell{Text: string(shown[b.caret-first:]), Boxed: true, Caret: true}
	if b.selected {
		before.Fill, after.Fill = 1, 1
	}
	rest := overlay.Cell{Text: strings.Repeat(" ", room+1-len(shown)), Boxed: true, Caret: after.Text == ""}
	return overlay.Line{{Text: " ", Boxed: true}, before, after, rest}
}

// A valueEntry takes a parameter's value as chain text.
type valueEntry struct {
	textBox
	effect string
	field  edit.Field
	err    error // why the text was refused
}

// typeValue opens an entry for the selected field's parameter.
func (v *Viewer) typeValue() {
	s := v.Session.Stack()
	if f, ok := s.Selected(); ok {
		runes := []rune(f.Text())
		v.dialog = &valueEntry{textBox: textBox{runes, len(runes), true}, effect: s.Items[s.At].Name(), field: f}
	}
}

func (e *valueEntry) lines(room grid) []overlay.Line {
	p := e.field.Param()
	return slices.Concat(
		[]overlay.Line{overlay.Text(padded(e.effect+": "+p.Name, room.columns), overlay.Selected), e.line(room.columns)},
		overlay.Wrapped(p.Help+" ("+p.Values()+"; default "+p.Default+")", room.columns, overlay.Plain),
		errorLines(e.err, room.columns),
		overlay.Wrapped("Enter sets it. Leave it empty for the default.", room.columns, overlay.Dim))
}

func (e *valueEntry) press(v *Viewer, p Press) {
	if p.Key != Enter {
		e.edit(p.Key)
	} else if e.err = v.Session.Try(v.Session.Stack().Set(e.field.Param().Name, strings.TrimSpace(e.text()))); e.err == nil {
		v.dialog = nil
	}
}

func (*valueEntry) choose(*Viewer, int) {}
