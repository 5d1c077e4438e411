package surface

import (
	"time"

	"agentik/shell/canvas"
	"agentik/shell/wayland"
)

// textInput joins the focused editor to the user's input method.
type textInput struct {
	seat    *seat
	wl      wayland.TextInput
	focus   *Surface
	pending canvas.Edit // gathered until the done event

	enabled   bool
	described canvas.Editor
	edited    bool // the input method made the latest change
}

func (t *textInput) init(s *seat) {
	t.seat = s
	t.wl.OnEnter = func(wl *wayland.Surface) {
		if t.focus = s.display.surfaceOf(wl); t.focus != nil {
			t.focus.Invalidate() // the frame will describe its editor
		}
	}
	t.wl.OnLeave = func(*wayland.Surface) { t.leave() }
	t.wl.OnPreeditString = func(text string, _, cursorEnd int32) {
		t.pending.Preedit, t.pending.PreeditCursor = text, int(cursorEnd)
	}
	t.wl.OnCommitString = func(text string) { t.pending.Commit = text }
	t.wl.OnDeleteSurroundingText = func(before, after uint32) {
		t.pending.DeleteBefore, t.pending.DeleteAfter = int(before), int(after)
	}
	t.wl.OnDone = func(uint32) {
		edit := t.pending
		t.pending, t.edited = canvas.Edit{}, true
		t.focus.enter(func(c *canvas.Canvas, now time.Time) { c.Edit(now, edit) })
	}
}

func (t *textInput) setPresent(present bool) {
	switch {
	case present && !t.wl.Exists():
		t.seat.display.textInputs.GetTextInput(&t.wl, &t.seat.wl)
	case !present && t.wl.Exists():
		t.leave()
		t.wl.Destroy()
	}
}

func (t *textInput) leave() {
	left := t.focus
	t.focus, t.pending = nil, canvas.Edit{}
	t.disable()
	left.enter(func(c *canvas.Canvas, now time.Time) { c.Edit(now, canvas.Edit{}) }) // drops any preedit
}

func (t *textInput) disable() {
	if t.enabled {
		t.enabled, t.described = false, canvas.Editor{}
		t.wl.Disable()
		t.wl.Commit()
	}
}

// describe tells the input method, after a frame of s, what changed in its editor.
// With no editor the method is off, so that j and k stay keys.
func (t *textInput) describe(s *Surface, now time.Time) {
	if t.focus != s {
		return
	}
	editor, focused := s.canvas.Editor(now)
	cause := wayland.TextInputChangeCauseOther
	if t.edited {
		cause, t.edited = wayland.TextInputChangeCauseInputMethod, false
	}
	if !focused || s.closed() {
		t.disable()
		return
	}
	if t.enabled && editor == t.described {
		return
	}
	if !t.enabled {
		t.wl.Enable()
		t.wl.SetContentType(wayland.TextInputContentHintNone, wayland.TextInputContentPurposeNormal)
	}
	t.enabled, t.described = true, editor
	caret := s.shape.scale.logical(editor.Caret).Add(s.shape.bounds.Min)
	t.wl.SetSurroundingText(editor.Text, int32(editor.Cursor), int32(editor.Anchor))
	t.wl.SetTextChangeCause(cause)
	t.wl.SetCursorRectangle(int32(caret.Min.X), int32(caret.Min.Y), int32(caret.Dx()), int32(caret.Dy()))
	t.wl.Commit()
}
