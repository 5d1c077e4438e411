package canvas

import (
	"image"
	"io"
	"strings"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/transfer"
)

// textType is the only type of clipboard data that Gio's widgets accept.
const textType = "application/text"

// Pointer delivers a Move, Press, Release, Scroll or Cancel, in pixels. An
// event with no Time is stamped from now.
func (c *Canvas) Pointer(now time.Time, e pointer.Event) {
	if c.epoch.IsZero() {
		c.epoch = now.Add(-time.Hour) // so that a first click never counts as a double one
	}
	if e.Time == 0 {
		e.Time = now.Sub(c.epoch)
	}
	if e.Kind == pointer.Move || e.Kind == pointer.Scroll {
		// These come far faster than frames, so they wait for the next one.
		c.router.Queue(e)
		c.invalid = c.eventsWaiting() || c.invalid
		return
	}
	c.deliver(now, e)
}

// PointerLeft ends any hover or drag.
func (c *Canvas) PointerLeft(now time.Time) {
	c.Pointer(now, pointer.Event{Kind: pointer.Cancel})
}

// Cursor returns the shape that the pointer should have.
func (c *Canvas) Cursor() pointer.Cursor { return c.router.Cursor() }

// Key delivers a key press or release and reports whether the view took it.
// Tab and Shift+Tab move the focus unless the view asks for them by name.
func (c *Canvas) Key(now time.Time, e key.Event) (handled bool) {
	if e.Name != key.NameTab || e.State != key.Press || e.Modifiers&^key.ModShift != 0 {
		return c.deliver(now, e)
	}
	if c.deliver(now, input.SystemEvent{Event: e}) {
		return true
	}
	direction := key.FocusForward
	if e.Modifiers == key.ModShift {
		direction = key.FocusBackward
	}
	c.router.MoveFocus(direction)
	if !c.eventsWaiting() {
		return false
	}
	c.router.RevealFocus(image.Rectangle{Max: c.size})
	return c.handleEvents(now)
}

// Stroke delivers a key press and the text that it types, if any. A key that
// moves the focus into an editor, as "/" does to a filter, types nothing there.
func (c *Canvas) Stroke(now time.Time, e key.Event, text string) {
	c.settle(now)
	editing := isEditor(c.router.EditorState())
	c.Key(now, e)
	if editing && text != "" {
		c.Type(now, text)
	}
}

// Focus tells the view that it gained or lost the keyboard.
func (c *Canvas) Focus(now time.Time, focused bool) {
	c.deliver(now, key.FocusEvent{Focus: focused})
}

// Copied returns, once, the text that the view last asked to copy.
func (c *Canvas) Copied() (text string, ok bool) {
	_, content, ok := c.router.WriteClipboard()
	return string(content), ok
}

// WantsPaste reports, once, that the view asked for the clipboard. Answer with Paste.
func (c *Canvas) WantsPaste() bool { return c.router.ClipboardRequested() }

// Paste gives text to the widgets that asked for the clipboard. With no text it
// only ends their request, which lets them ask again, and keeps their selection.
func (c *Canvas) Paste(now time.Time, text string) {
	mime := textType
	if text == "" {
		mime = "" // which no widget accepts
	}
	c.deliver(now, transfer.DataEvent{
		Type: mime,
		Open: func() io.ReadCloser { return io.NopCloser(strings.NewReader(text)) },
	})
}

// deliver hands events to the view at once, and reports whether it wanted any.
func (c *Canvas) deliver(now time.Time, events ...event.Event) bool {
	c.settle(now)
	c.router.Queue(events...)
	return c.handleEvents(now)
}

func (c *Canvas) handleEvents(now time.Time) bool {
	if !c.eventsWaiting() {
		return false
	}
	c.settle(now)
	// What a widget did with an event may change what was drawn before it.
	c.waking, c.wakeAt = true, time.Time{}
	return true
}
