package canvas_test

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"
	"time"

	"gioui.org/font"
	"gioui.org/font/gofont"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/text"
	"gioui.org/widget"

	"agentik/shell/canvas"
	"agentik/shell/canvas/canvastest"
	"agentik/shell/raster"
)

// form is an editor above a list of buttons. "/" on a button focuses the editor.
type form struct {
	shaper  *text.Shaper
	editor  widget.Editor
	list    layout.List
	buttons [20]widget.Clickable
	sprite  raster.Sprite

	clicked []int
	layouts int
	moving  bool
	wakeAt  time.Time
}

func newForm(t *testing.T) (*form, *canvastest.Screen) {
	f := &form{shaper: text.NewShaper(text.NoSystemFonts(), text.WithCollection(gofont.Regular()))}
	f.list.Axis, f.editor.SingleLine = layout.Vertical, true
	return f, canvastest.New(t, f, image.Pt(200, 100), 1.25)
}

func (f *form) Layout(gtx layout.Context) image.Rectangle {
	f.layouts++
	if f.wakeAt.After(gtx.Now) {
		gtx.Execute(op.InvalidateCmd{At: f.wakeAt})
	}
	f.sprite.Resize(image.Pt(4, 4))
	f.sprite.Add(gtx.Ops)
	layout.Flex{Axis: layout.Vertical}.Layout(gtx,
		layout.Rigid(func(gtx layout.Context) layout.Dimensions {
			return f.editor.Layout(gtx, f.shaper, font.Font{}, 14, op.CallOp{}, op.CallOp{})
		}),
		layout.Flexed(1, func(gtx layout.Context) layout.Dimensions { return f.list.Layout(gtx, len(f.buttons), f.row) }),
	)
	return image.Rectangle{Max: gtx.Constraints.Max}
}

func (f *form) row(gtx layout.Context, i int) layout.Dimensions {
	if f.buttons[i].Clicked(gtx) {
		f.clicked = append(f.clicked, i)
	}
	if _, ok := gtx.Event(key.Filter{Focus: &f.buttons[i], Name: "/"}); ok {
		gtx.Execute(key.FocusCmd{Tag: &f.editor})
	}
	return f.buttons[i].Layout(gtx, func(gtx layout.Context) layout.Dimensions {
		pointer.CursorPointer.Add(gtx.Ops)
		return widget.Label{}.Layout(gtx, f.shaper, font.Font{}, 14, fmt.Sprint("Row ", i), op.CallOp{})
	})
}

func (f *form) Animate(now time.Time) bool {
	if f.moving {
		f.sprite.SetTint(color.NRGBA{R: uint8(now.UnixMilli()), A: 0xff})
	}
	return f.moving
}

func (f *form) expectText(t *testing.T, want string) {
	t.Helper()
	if got := f.editor.Text(); got != want {
		t.Errorf("the editor holds %q, want %q", got, want)
	}
}

func TestAnimationNeedsNoLayout(t *testing.T) {
	f, screen := newForm(t)
	if !screen.Idle() {
		t.Error("a still view wants frames")
	}
	f.moving = true
	screen.Refresh()
	f.layouts, screen.Frames = 0, 0
	screen.Advance(60 * canvastest.FramePeriod)
	if f.layouts != 0 || screen.Frames != 60 {
		t.Errorf("a second took %d layouts and %d frames, want 0 and 60", f.layouts, screen.Frames)
	}
	if n := testing.AllocsPerRun(10, func() { screen.Advance(canvastest.FramePeriod) }); n != 0 {
		t.Errorf("a frame makes %v allocations", n)
	}
}

func TestWakeUpSurvivesUnwantedInput(t *testing.T) {
	f, screen := newForm(t)
	f.wakeAt = screen.Now.Add(time.Minute)
	screen.Refresh()
	f.layouts = 0
	screen.Press("Q")
	if at, wanted := screen.Canvas.NextFrame(); !wanted || !at.Equal(f.wakeAt) {
		t.Errorf("the next frame is %v, %v; want %v", at, wanted, f.wakeAt)
	}
	screen.Advance(time.Hour)
	if f.layouts != 1 || !screen.Idle() {
		t.Errorf("%d layouts, idle %v; want one and then rest", f.layouts, screen.Idle())
	}
}

func TestPointerClicksHoversAndScrolls(t *testing.T) {
	f, screen := newForm(t)
	screen.Click("Row 1")
	if !f.buttons[1].Hovered() || screen.Canvas.Cursor() != pointer.CursorPointer || screen.Has("Row 19") {
		t.Errorf("hovered %v, cursor %v, labels %q", f.buttons[1].Hovered(), screen.Canvas.Cursor(), screen.Labels())
	}
	screen.Scroll(1000)
	screen.Click("Row 19")
	screen.Leave()
	if got := fmt.Sprint(f.clicked); got != "[1 19]" || screen.Has("Row 1") || f.buttons[19].Hovered() {
		t.Errorf("clicked %v, labels %q, hovered %v", got, screen.Labels(), f.buttons[19].Hovered())
	}
}

func TestTabMovesAndRevealsTheFocus(t *testing.T) {
	f, screen := newForm(t)
	for range 1 + 12 {
		screen.Press(key.NameTab)
	}
	screen.Press(key.NameTab, key.ModShift)
	screen.Press(key.NameReturn)
	if got := fmt.Sprint(f.clicked); got != "[10]" || !screen.Has("Row 10") {
		t.Errorf("clicked %v, labels %q", got, screen.Labels())
	}
	if _, focused := screen.Canvas.Editor(screen.Now); focused {
		t.Error("a button counts as an editor")
	}
	screen.Type("/ok")
	f.expectText(t, "ok")
}

func TestKeysBetweenTwoFramesKeepTheirOrder(t *testing.T) {
	f, screen := newForm(t)
	screen.Press(key.NameTab)
	c, now := screen.Canvas, screen.Now
	c.Type(now, "héllo")
	c.Key(now, key.Event{Name: key.NameLeftArrow})
	c.Key(now, key.Event{Name: key.NameLeftArrow})
	c.Type(now, "X")
	c.Type(now, "Y")
	f.expectText(t, "hélXYlo")
}

func TestCopyAndPaste(t *testing.T) {
	f, screen := newForm(t)
	screen.Press(key.NameTab)
	screen.Type("Añ b")
	screen.Press("A", key.ModShortcut)
	screen.Press("X", key.ModShortcut)
	screen.Press("V", key.ModShortcut)
	screen.Press("V", key.ModShortcut)
	f.expectText(t, "Añ bAñ b")
	screen.Advance(time.Minute)
	if !screen.Idle() {
		t.Error("the caret never stops blinking")
	}
}

func TestInputMethod(t *testing.T) {
	f, screen := newForm(t)
	screen.Press(key.NameTab)
	screen.Type("é.")
	screen.Press(key.NameLeftArrow)
	for _, step := range []struct {
		edit               canvas.Edit
		shown, surrounding string // | is the cursor
	}{
		{canvas.Edit{Preedit: "n", PreeditCursor: -1}, "én.", "é|."},
		{canvas.Edit{Preedit: "にほ", PreeditCursor: 3}, "éにほ.", "é|."},
		{canvas.Edit{Commit: "日本", Preedit: "g"}, "é日本g.", "é日本|."},
		{canvas.Edit{}, "é日本.", "é日本|."},
		{canvas.Edit{DeleteBefore: 3, DeleteAfter: 1, Commit: "曜"}, "é日曜", "é日曜|"},
		{canvas.Edit{DeleteBefore: 999, DeleteAfter: 999}, "", "|"},
	} {
		screen.Canvas.Edit(screen.Now, step.edit)
		f.expectText(t, step.shown)
		e, focused := screen.Canvas.Editor(screen.Now)
		if got := e.Text[:e.Cursor] + "|" + e.Text[e.Cursor:]; !focused || got != step.surrounding || e.Caret.Empty() {
			t.Errorf("after %+v the editor is %+v, want %q", step.edit, e, step.surrounding)
		}
	}
}

func TestPreeditThatTheViewReplacedIsForgotten(t *testing.T) {
	f, screen := newForm(t)
	screen.Press(key.NameTab)
	screen.Canvas.Edit(screen.Now, canvas.Edit{Preedit: "ab"})
	f.editor.SetText("draft")
	screen.Refresh()
	screen.Canvas.Type(screen.Now, "X")
	f.expectText(t, "Xdraft")
}

func TestSurroundingTextFitsTheProtocol(t *testing.T) {
	f, screen := newForm(t)
	screen.Press(key.NameTab)
	f.editor.SetText(strings.Repeat("😀", 3000))
	f.editor.SetCaret(1500, 0)
	screen.Refresh()
	if e, _ := screen.Canvas.Editor(screen.Now); len(e.Text) >= 4000 || e.Cursor == 0 || e.Cursor != len(e.Text)/2 || e.Anchor != 0 {
		t.Errorf("%d bytes, cursor %d, anchor %d", len(e.Text), e.Cursor, e.Anchor)
	}
}
