// Package hyprland speaks Hyprland's two sockets, under either of its configuration languages.
package hyprland

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agentik/compositor"
)

// Compositor is the Hyprland whose sockets are in Folder.
type Compositor struct{ Folder string }

// ask sends a request with no line end, which Hyprland would take as part of it.
func (c Compositor) ask(ctx context.Context, request string) (string, error) {
	reply, err := compositor.Call(ctx, filepath.Join(c.Folder, ".socket.sock"), []byte(request), io.ReadAll)
	if err != nil {
		return "", fmt.Errorf("ask Hyprland: %w", err)
	}
	return string(reply), nil
}

func (c Compositor) query(ctx context.Context, name string) (gjson.Result, error) {
	reply, err := c.ask(ctx, "j/"+name)
	answer := gjson.Parse(reply)
	if err == nil && answer.Type != gjson.JSON { // errors are plain text
		return gjson.Result{}, fmt.Errorf("ask Hyprland for %s: it answered %.200q", name, reply)
	}
	return answer, err
}

// Windows implements compositor.Compositor.
func (c Compositor) Windows(ctx context.Context) ([]compositor.Window, error) {
	clients, err := c.query(ctx, "clients")
	if err != nil {
		return nil, err
	}
	active, err := c.query(ctx, "activewindow")
	if err != nil {
		return nil, err
	}
	focused := active.Get("address").Str
	var windows []compositor.Window
	for _, client := range clients.Array() {
		if address := client.Get("address").Str; client.Get("mapped").Bool() {
			windows = append(windows, compositor.Window{
				ID: compositor.WindowID(address), PID: int(client.Get("pid").Int()),
				Title: client.Get("title").Str, Focused: address == focused,
			})
		}
	}
	return windows, nil
}

// FocusedOutput implements compositor.Compositor.
func (c Compositor) FocusedOutput(ctx context.Context) (string, error) {
	monitors, err := c.query(ctx, "monitors")
	return monitors.Get("#(focused==true).name").Str, err
}

// RequestFocus implements compositor.Compositor.
func (c Compositor) RequestFocus(ctx context.Context, window compositor.WindowID) error {
	// The request is evaluated as Lua, so the address goes in as a number that we print ourselves.
	digits, prefixed := strings.CutPrefix(string(window), "0x")
	address, err := strconv.ParseUint(digits, 16, 64)
	if !prefixed || err != nil {
		return fmt.Errorf("%q is not the address of a Hyprland window", window)
	}
	// The syntax follows the user's configuration language. Under hyprlang, Lua is quietly refused.
	reply, err := c.ask(ctx, fmt.Sprintf(`/dispatch hl.dsp.focus({ window = "address:%#x" })`, address))
	if strings.HasPrefix(reply, "Invalid dispatcher") {
		reply, err = c.ask(ctx, fmt.Sprintf("/dispatch focuswindow address:%#x", address))
	}
	if err == nil && reply != "ok" {
		return fmt.Errorf("focus the window: Hyprland answered %.200q", reply)
	}
	return err
}

// Events implements compositor.Compositor.
func (c Compositor) Events(ctx context.Context, receive func(compositor.Event)) error {
	return compositor.Stream(ctx, filepath.Join(c.Folder, ".socket2.sock"), nil, func(conn io.Reader) error {
		receive(compositor.Event{})
		var active string
		lines := compositor.Lines(conn)
		for lines.Scan() {
			switch name, data, _ := strings.Cut(lines.Text(), ">>"); name {
			case "windowtitlev2":
				address, title, _ := strings.Cut(data, ",")
				receive(compositor.Event{Retitled: compositor.WindowID("0x" + address), Title: title})
			case "activewindowv2": // it comes again with each new title of the focused window
				if data != active || data == "" {
					active = data
					receive(compositor.Event{})
				}
			case "openwindow", "closewindow", "focusedmon", "monitoradded", "monitorremoved":
				receive(compositor.Event{})
			}
		}
		return lines.Err()
	})
}
