package view

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/command/view/overlay"
)

// A Button is one of the mouse's.
type Button uint8

// The buttons. The middle one counts as the right.
const (
	LeftButton Button = iota + 1
	RightButton
)

// What a cell of a panel stands for. Its index is that of an item, a field, a dialog's choice or a tool.
const (
	itemSwitch = iota + 1
	itemName
	itemUp
	itemDown
	itemRemove
	fieldControl
	fieldLabel
	curveTab
	curveGraph
	paletteColor // its index is the field's times the palette's length, plus the colour's
	dialogChoice
	histogramPlot
	toolButton
	timeBar
)

func target(kind, index int) overlay.Target { return overlay.Target{Kind: kind, Index: index} }

// A pointer is the mouse, and what it has taken hold of.
type pointer struct {
	at     image.Point
	inside bool // the window

	held    Button
	dragged overlay.Hit
	onPanel bool
	place   mgl64.Vec2 // on the picture, when the button went down
	edited  bool       // whether the drag has changed the chain

	from     image.Point // where the button went down
	clicking bool        // whether letting go sets the focus, since the mouse has not moved away
	point    int         // of a curve, that it holds
	grip     mgl64.Vec2  // from the mouse to that
}

// slop is how many pixels the mouse may move during a click.
func (v *Viewer) slop() float64 { return 4 * v.scale }

// Point says that the mouse has moved to a pixel.
func (v *Viewer) Point(at image.Point) {
	v.mouse.at, v.mouse.inside, v.redraw = at, true, true
	v.drag()
}

// Leave says that it has left the window.
func (v *Viewer) Leave() { v.mouse.inside, v.redraw = false, true }

// Click says that a button has gone down, or up.
func (v *Viewer) Click(b Button, down bool) {
	m := &v.mouse
	if !down && m.held == LeftButton && m.clicking && v.focusing() {
		v.focus()
	}
	m.held, v.redraw = 0, true
	if !down || v.size == (image.Point{}) {
		return
	}
	// An earlier event may have changed the panels since they were last drawn.
	v.paint()
	m.held, m.place, m.edited, v.status = b, v.placeOf(m.at), false, ""
	m.dragged, m.onPanel = v.painter.At(m.at)
	m.from, m.clicking = m.at, !m.onPanel && v.focusing()
	if v.dialog != nil || v.help {
		m.held = 0
		v.clickOverDialog(m.dragged.Target)
		return
	}
	v.press(m.dragged.Target, b == RightButton)
	if m.dragged.Kind != curveGraph { // taking hold of a point must not round it
		v.drag()
	}
}

func (v *Viewer) clickOverDialog(t overlay.Target) {
	if t.Kind == dialogChoice {
		v.dialog.choose(v, t.Index)
	} else if !v.painter.InDialog(v.mouse.at) {
		v.dialog = nil
	}
	v.help = false
}

func (v *Viewer) press(t overlay.Target, right bool) {
	s, stack := v.Session, v.Session.Stack()
	if t.Kind >= itemSwitch && t.Kind <= itemRemove && t.Index != stack.At {
		stack = stack.Select(t.Index - stack.At)
		s.Move(stack)
	}
	switch t.Kind {
	case itemSwitch:
		s.Edit(stack.Toggle(), nil)
	case itemUp, itemDown:
		s.Edit(stack.MoveTo(stack.At+direction(t.Kind == itemUp)), nil)
	case itemRemove:
		s.Edit(stack.Remove(), nil)
	case fieldControl, fieldLabel, curveTab:
		v.pressField(stack.SelectField(t.Index-stack.Field), t.Kind, right)
	case curveGraph:
		v.pressGraph(stack.SelectField(t.Index-stack.Field), right)
	case paletteColor:
		s.Edit(stack.SelectField(t.Index/len(palette) - stack.Field).Paint(palette[t.Index%len(palette)]))
	case toolButton:
		tools[t.Index].act(v, right)
	}
}

func (v *Viewer) pressField(stack edit.Stack, kind int, right bool) {
	s := v.Session
	s.Move(stack)
	switch f := stack.Fields()[stack.Field]; {
	case right:
		s.Edit(stack.Reset())
	case kind == fieldLabel || f.Control() == edit.Typed:
		v.typeValue()
	case f.Control() == edit.Switch:
		s.Edit(stack.Slide(1 - f.Place()))
	case f.Control() == edit.List:
		s.Edit(stack.Adjust(direction(v.mouse.along() < 0.25), false))
	default:
		return
	}
	v.mouse.held = 0
}

// along is where the mouse lies along what it holds, from 0 to 1.
func (m *pointer) along() float64 {
	return min(max(float64(m.at.X-m.dragged.Bounds.Min.X)/float64(max(m.dragged.Bounds.Dx()-1, 1)), 0), 1)
}

func (v *Viewer) drag() {
	m, stack := &v.mouse, v.Session.Stack()
	switch visible := v.visibleArea(); {
	case m.held == 0:
	case !m.onPanel && m.held == RightButton:
		v.pin(m.place, m.at)
	case m.clicking && math.Hypot(float64(m.at.X-m.from.X), float64(m.at.Y-m.from.Y)) <= v.slop():
	case !m.onPanel:
		m.clicking = false
		v.split = min(max(float64(m.at.X-visible.Min.X)/float64(max(visible.Dx(), 1)), 0), 1)
	case m.dragged.Kind == fieldControl:
		v.dragTo(stack.Slide(m.along()))
	case m.dragged.Kind == curveGraph:
		v.dragTo(stack.MovePoint(m.point, m.dragged.Square.Value(m.at).Add(m.grip)))
	case m.dragged.Kind == timeBar:
		v.seek(int(math.Round(m.along() * float64(v.picture.Count-1))))
	case m.dragged.Kind == itemName:
		// The items' fields are folded away meanwhile, so each has a row.
		row := m.dragged.Bounds
		place := m.dragged.Index + int(math.Floor(float64(m.at.Y-row.Min.Y)/float64(row.Dy())))
		if place != stack.At {
			v.dragTo(stack.MoveTo(min(max(place, 0), len(stack.Items)-1)), nil)
		}
	}
}

// dragTo makes all of a drag one edit.
func (v *Viewer) dragTo(stack edit.Stack, err error) {
	if v.mouse.edited {
		v.Session.Amend(stack, err)
	} else {
		v.mouse.edited = v.Session.Edit(stack, err)
	}
}

// Scroll says that the wheel has turned away from the user by so many notches.
func (v *Viewer) Scroll(notches float64) {
	if v.size == (image.Point{}) || notches == 0 {
		return
	}
	v.paint()
	s, stack := v.Session, v.Session.Stack()
	switch hit, onPanel := v.painter.At(v.mouse.at); {
	case v.dialog != nil:
		v.dialog.press(v, Press{Key: map[bool]Key{true: Up, false: Down}[notches > 0]})
	case !onPanel:
		v.zoom(notches/2, v.mouse.at)
	case hit.Kind == fieldControl:
		s.Edit(stack.SelectField(hit.Index-stack.Field).Adjust(direction(notches < 0), true))
	case hit.Kind == timeBar:
		v.stepBy(direction(notches < 0))
	case hit.Kind != toolButton && hit.Kind != curveGraph && hit.Kind != histogramPlot:
		s.Move(stack.Select(direction(notches > 0)))
	}
	v.redraw = true
}
