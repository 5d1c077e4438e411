package terminal

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentik/compositor"
)

// kitty is a remote control socket, which the user must have set up.
type kitty string

// kittyPane is what kitty calls a window.
type kittyPane struct {
	id       int64
	title    string
	hasFocus bool // its top-level window does
}

func kittyTab(ctx context.Context, place Place) tab {
	for _, address := range listeningSockets(place.owner.PID) {
		if strings.Contains(address, "kitty-ipc") { // there, a single instance is asked for new windows
			continue
		}
		socket := kitty(address)
		pane, found := socket.find(ctx, place)
		if !found {
			continue
		}
		return tab{
			title: pane.title,
			show: func(ctx context.Context) error {
				_, err := socket.ask(ctx, "focus-window", fmt.Sprintf(`{"match":"id:%d"}`, pane.id))
				return err
			},
			hasFocus: func(ctx context.Context) bool { return socket.gainsFocus(ctx, place) },
		}
	}
	return tab{}
}

// gainsFocus allows kitty a moment to hear from the compositor.
func (k kitty) gainsFocus(ctx context.Context, place Place) bool {
	for wait := 10 * time.Millisecond; wait < 100*time.Millisecond && compositor.Pause(ctx, wait); wait *= 2 {
		if pane, _ := k.find(ctx, place); pane.hasFocus {
			return true
		}
	}
	return false
}

// find looks for the pane whose process is in the ancestry. The listing holds each pane's
// environment, so no part of it goes into an error.
func (k kitty) find(ctx context.Context, place Place) (kittyPane, bool) {
	listing, _ := k.ask(ctx, "ls", "{}")
	for _, window := range gjson.Parse(listing).Array() {
		for _, pane := range window.Get("tabs.#.windows|@flatten").Array() {
			if hasProcess(place.inside, int(pane.Get("pid").Int())) {
				return kittyPane{pane.Get("id").Int(), pane.Get("title").Str, window.Get("is_focused").Bool()}, true
			}
		}
	}
	return kittyPane{}, false
}

func (k kitty) ask(ctx context.Context, command, payload string) (string, error) {
	const start, end = "\x1bP@kitty-cmd", "\x1b\\"
	request := fmt.Sprintf(`%s{"cmd":%q,"version":[0,20,0],"payload":%s}%s`, start, command, payload, end)
	reply, err := compositor.Call(ctx, string(k), []byte(request), func(conn io.Reader) ([]byte, error) {
		reader := bufio.NewReader(conn)
		if _, err := reader.Discard(len(start)); err != nil {
			return nil, err
		}
		reply, err := reader.ReadBytes(end[0]) // JSON holds no raw escape
		return bytes.TrimSuffix(reply, []byte(end[:1])), err
	})
	if err == nil && !gjson.GetBytes(reply, "ok").Bool() {
		err = errors.New("it refuses remote control")
	}
	if err != nil {
		return "", fmt.Errorf("%w in kitty: %w", errNoPane, err)
	}
	return gjson.GetBytes(reply, "data").Str, nil
}
