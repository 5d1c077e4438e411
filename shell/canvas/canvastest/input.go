package canvastest

import (
	"image"
	"strings"
	"unicode"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
)

// Click clicks the first visible widget with the label or description.
func (s *Screen) Click(label string) {
	s.t.Helper()
	s.ClickAt(centre(s.Bounds(label)))
}

// Hover moves the pointer to the first visible widget with the label or description.
func (s *Screen) Hover(label string) {
	s.t.Helper()
	s.MoveTo(centre(s.Bounds(label)))
}

// ClickAt clicks the primary button at a pixel.
func (s *Screen) ClickAt(at image.Point) {
	s.t.Helper()
	s.ClickWith(pointer.ButtonPrimary, at)
}

// ClickWith clicks a button at a pixel, which must be in the part that takes input.
func (s *Screen) ClickWith(button pointer.Buttons, at image.Point) {
	s.t.Helper()
	if solid := s.Canvas.Solid(); !at.In(solid) {
		s.t.Fatalf("a click at %v would pass through: the view takes input only in %v", at, solid)
	}
	s.MoveTo(at)
	s.point(pointer.Event{Kind: pointer.Press, Buttons: button})
	s.point(pointer.Event{Kind: pointer.Release})
}

// Drag moves the pointer between two pixels with the primary button down.
func (s *Screen) Drag(from, to image.Point) {
	s.MoveTo(from)
	s.point(pointer.Event{Kind: pointer.Press, Buttons: pointer.ButtonPrimary})
	s.pointer = to
	s.point(pointer.Event{Kind: pointer.Move, Buttons: pointer.ButtonPrimary})
	s.point(pointer.Event{Kind: pointer.Release})
}

// MoveTo moves the pointer to a pixel.
func (s *Screen) MoveTo(at image.Point) {
	s.pointer = at
	s.point(pointer.Event{Kind: pointer.Move})
}

// Leave takes the pointer off the view.
func (s *Screen) Leave() {
	s.pointer = image.Point{}
	s.Canvas.PointerLeft(s.Now)
	s.draw()
}

// Scroll scrolls down by logical pixels: under the pointer or, if that was never placed, mid-view.
func (s *Screen) Scroll(down float32) {
	if s.pointer == (image.Point{}) {
		s.MoveTo(centre(s.Canvas.Solid()))
	}
	s.point(pointer.Event{Kind: pointer.Scroll, Scroll: f32.Pt(0, down*s.Canvas.Scale())})
}

func (s *Screen) point(e pointer.Event) {
	e.Source, e.Position = pointer.Mouse, layout.FPt(s.pointer)
	s.Canvas.Pointer(s.Now, e)
	s.draw()
}

// Press presses and releases a key. Letters are named in upper case.
func (s *Screen) Press(name key.Name, modifiers ...key.Modifiers) {
	e := key.Event{Name: name}
	for _, m := range modifiers {
		e.Modifiers |= m
	}
	s.stroke(e, "")
	s.draw()
}

// Type types text as a keyboard does: for each character a key press, the text and a release.
func (s *Screen) Type(text string) {
	for _, r := range text {
		e := key.Event{Name: key.Name(strings.ToUpper(string(r)))}
		if r == ' ' {
			e.Name = key.NameSpace
		} else if unicode.IsUpper(r) {
			e.Modifiers = key.ModShift
		}
		s.stroke(e, string(r))
	}
	s.draw()
}

func (s *Screen) stroke(e key.Event, text string) {
	s.Canvas.Stroke(s.Now, e, text)
	e.State = key.Release
	s.Canvas.Key(s.Now, e)
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }
