// Package niri speaks Niri's socket: one JSON value on each line, each way.
package niri

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/tidwall/gjson"

	"agentik/compositor"
)

// Compositor is the Niri that listens on Socket.
type Compositor struct{ Socket string }

// ask uses a connection for each request, which every version accepts.
func (c Compositor) ask(ctx context.Context, request string) (gjson.Result, error) {
	line, err := compositor.Call(ctx, c.Socket, []byte(request+"\n"), func(conn io.Reader) ([]byte, error) {
		return bufio.NewReader(conn).ReadBytes('\n')
	})
	if err != nil {
		return gjson.Result{}, fmt.Errorf("ask Niri: %w", err)
	}
	if answer := gjson.GetBytes(line, "Ok"); answer.Exists() {
		return answer, nil
	}
	return gjson.Result{}, fmt.Errorf("ask Niri: it answered %.200q", line)
}

// Windows implements compositor.Compositor.
func (c Compositor) Windows(ctx context.Context) ([]compositor.Window, error) {
	answer, err := c.ask(ctx, `"Windows"`)
	var windows []compositor.Window
	for _, listed := range answer.Get("Windows").Array() {
		windows = append(windows, windowOf(listed))
	}
	return windows, err
}

func windowOf(listed gjson.Result) compositor.Window {
	return compositor.Window{
		ID:      compositor.WindowID(listed.Get("id").Raw),
		PID:     int(listed.Get("pid").Int()),
		Title:   listed.Get("title").Str,
		Focused: listed.Get("is_focused").Bool(),
	}
}

// FocusedOutput implements compositor.Compositor.
func (c Compositor) FocusedOutput(ctx context.Context) (string, error) {
	answer, err := c.ask(ctx, `"FocusedOutput"`)
	return answer.Get("FocusedOutput.name").Str, err
}

// RequestFocus implements compositor.Compositor. Niri accepts an id that does not exist.
func (c Compositor) RequestFocus(ctx context.Context, window compositor.WindowID) error {
	id, err := strconv.ParseUint(string(window), 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not the id of a Niri window", window)
	}
	_, err = c.ask(ctx, fmt.Sprintf(`{"Action":{"FocusWindow":{"id":%d}}}`, id))
	return err
}

// Events implements compositor.Compositor.
func (c Compositor) Events(ctx context.Context, receive func(compositor.Event)) error {
	return compositor.Stream(ctx, c.Socket, []byte("\"EventStream\"\n"), func(conn io.Reader) error {
		known := knownWindows{}
		lines := compositor.Lines(conn)
		for lines.Scan() {
			gjson.ParseBytes(lines.Bytes()).ForEach(func(name, body gjson.Result) bool {
				if event, matters := known.translate(name.Str, body); matters {
					receive(event)
				}
				return false
			})
		}
		return lines.Err()
	})
}

// knownWindows tells a new title from a new window, for which Niri has one event.
type knownWindows map[compositor.WindowID]bool

func (known knownWindows) translate(name string, body gjson.Result) (event compositor.Event, matters bool) {
	switch name {
	case "WindowOpenedOrChanged":
		window := windowOf(body.Get("window"))
		wasFocused, isKnown := known[window.ID]
		if isKnown && wasFocused == window.Focused {
			return compositor.Event{Retitled: window.ID, Title: window.Title}, true
		}
		if known[window.ID] = false; window.Focused {
			known.focus(window.ID)
		}
	case "WindowsChanged":
		clear(known)
		for _, listed := range body.Get("windows").Array() {
			window := windowOf(listed)
			known[window.ID] = window.Focused
		}
	case "WindowFocusChanged":
		known.focus(compositor.WindowID(body.Get("id").Raw))
	case "WindowClosed":
		delete(known, compositor.WindowID(body.Get("id").Raw))
	case "Ok", "WorkspacesChanged", "WorkspaceActivated":
	default:
		return event, false
	}
	return event, true
}

func (known knownWindows) focus(focused compositor.WindowID) {
	for id := range known {
		known[id] = id == focused
	}
}
