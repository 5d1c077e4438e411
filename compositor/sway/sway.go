// Package sway speaks sway's socket, which has i3's framing.
package sway

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"agentik/compositor"
)

// Compositor is the sway that listens on Socket.
type Compositor struct{ Socket string }

const magic = "i3-ipc"

type messageType uint32

const (
	runCommand messageType = 0
	subscribe  messageType = 2
	getOutputs messageType = 3
	getTree    messageType = 4
)

func frame(kind messageType, payload string) []byte {
	message := binary.NativeEndian.AppendUint32([]byte(magic), uint32(len(payload)))
	return append(binary.NativeEndian.AppendUint32(message, uint32(kind)), payload...)
}

func readPayload(conn io.Reader) ([]byte, error) {
	var header [len(magic) + 8]byte
	if _, err := io.ReadFull(conn, header[:]); err != nil {
		return nil, err
	}
	length := binary.NativeEndian.Uint32(header[len(magic):])
	if string(header[:len(magic)]) != magic || length > compositor.MaxMessage {
		return nil, errors.New("the reply is not in sway's framing")
	}
	payload := make([]byte, length)
	_, err := io.ReadFull(conn, payload)
	return payload, err
}

func (c Compositor) ask(ctx context.Context, kind messageType, payload string) (gjson.Result, error) {
	reply, err := compositor.Call(ctx, c.Socket, frame(kind, payload), readPayload)
	if err != nil {
		return gjson.Result{}, fmt.Errorf("ask sway: %w", err)
	}
	return gjson.ParseBytes(reply), nil
}

// Windows implements compositor.Compositor.
func (c Compositor) Windows(ctx context.Context) ([]compositor.Window, error) {
	tree, err := c.ask(ctx, getTree, "")
	return appendWindows(nil, tree), err
}

// appendWindows adds the nodes that have a pid.
func appendWindows(windows []compositor.Window, node gjson.Result) []compositor.Window {
	var window compositor.Window
	node.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			window.ID = compositor.WindowID(strings.Clone(value.Raw)) // or it would keep the whole tree alive
		case "pid":
			window.PID = int(value.Int())
		case "name":
			window.Title = strings.Clone(value.Str)
		case "focused":
			window.Focused = value.Bool()
		case "nodes", "floating_nodes":
			for _, child := range value.Array() {
				windows = appendWindows(windows, child)
			}
		}
		return true
	})
	if window.PID > 0 {
		windows = append(windows, window)
	}
	return windows
}

// FocusedOutput implements compositor.Compositor.
func (c Compositor) FocusedOutput(ctx context.Context) (string, error) {
	outputs, err := c.ask(ctx, getOutputs, "")
	return outputs.Get("#(focused==true).name").Str, err
}

// RequestFocus implements compositor.Compositor.
func (c Compositor) RequestFocus(ctx context.Context, window compositor.WindowID) error {
	id, err := strconv.ParseUint(string(window), 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not the id of a sway window", window)
	}
	results, err := c.ask(ctx, runCommand, fmt.Sprintf("[con_id=%d] focus", id))
	if err == nil && !results.Get("0.success").Bool() {
		return fmt.Errorf("focus the window: sway answered %.200q", results.Get("0.error").Str)
	}
	return err
}

// Events implements compositor.Compositor.
func (c Compositor) Events(ctx context.Context, receive func(compositor.Event)) error {
	return compositor.Stream(ctx, c.Socket, frame(subscribe, `["window","workspace"]`), func(conn io.Reader) error {
		for {
			payload, err := readPayload(conn)
			if err != nil {
				return err
			}
			var event compositor.Event
			if gjson.GetBytes(payload, "change").Str == "title" {
				event.Retitled = compositor.WindowID(gjson.GetBytes(payload, "container.id").Raw)
				event.Title = gjson.GetBytes(payload, "container.name").Str
			}
			receive(event)
		}
	})
}
