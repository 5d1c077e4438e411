// Package control is the socket through which subcommands reach the running Agentik.
//
// A connection carries one call: a JSON line from the client, then JSON lines from the server
// until one says that the call is done. Only the same user may connect. No message approves anything.
package control

import (
	"encoding/json"
	"path/filepath"
)

// version changes whenever a message changes its meaning.
const version = 1

// Method is one kind of call, with the types of its argument and of its replies.
type Method[Args, Reply any] struct{ Name string }

// None stands for no argument or no reply.
type None struct{}

// The calls that control the pill and the panel.
var (
	PanelToggle = Method[None, None]{"panel-toggle"}
	PanelOpen   = Method[PanelArgs, None]{"panel-open"}
	PanelClose  = Method[None, None]{"panel-close"}
	Quit        = Method[None, None]{"quit"}
	// Sessions replies with the Session JSON document: once, or at every change when watching.
	Sessions = Method[SessionsArgs, json.RawMessage]{"sessions"}
)

// PanelArgs says what the panel opens on.
type PanelArgs struct {
	Tab string `json:"tab,omitempty"`
	// Link is a session's address, whose transcript opens read-only.
	Link string `json:"link,omitempty"`
}

// SessionsArgs chooses between one document and a stream.
type SessionsArgs struct {
	Watch bool `json:"watch,omitempty"`
}

type call struct {
	Version int             `json:"version"`
	Method  string          `json:"method"`
	Args    json.RawMessage `json:"args"`
}

type answer struct {
	Reply json.RawMessage `json:"reply,omitempty"`
	Done  bool            `json:"done,omitempty"`
	Error string          `json:"error,omitempty"`
}

// SocketPath is where the running Agentik listens.
func SocketPath(dir string) string { return filepath.Join(dir, "control.sock") }
