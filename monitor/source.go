package monitor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// Source finds one harness's sessions. Adding a harness means writing one.
type Source interface {
	// Folders lists where the harness keeps its sessions.
	Folders() []string
	// Scan returns the live sessions and those that the probe's scope asks for. It reads through
	// the probe, which runs it again when anything that it read changes. Calls never overlap.
	// With an error it may still return the sessions that it could read.
	Scan(p *Probe) ([]Session, error)
	// Archive lists every conversation on disk, subagents included, in no order and without reading them.
	// With an error it may still return some.
	Archive(p *Probe) ([]*Stored, error)
	// Transcript reads a page of a session that Scan returned. It may run during a Scan.
	Transcript(ctx context.Context, s Session, request PageRequest) (Page, error)
}

// Survive is deferred around a source or a parser. It turns a panic there into an error, which spares the others.
func Survive(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("a fault in Agentik's reader: %v", fault)
	}
}

// Driver describes a harness and makes its sources.
type Driver struct {
	Harness Harness
	Program string // the command that starts the harness
	Install string // how to get it
	New     func(Env) Source
}

// Env is where a source looks.
type Env struct {
	HarnessOptions
	UserHome string
	Getenv   func(string) string
}

// Path returns the absolute path in an environment variable, or nothing.
func (e Env) Path(variable string) string { return e.Expand(e.Getenv(variable)) }

// Expand returns path with "~" resolved if that makes it absolute, else nothing.
func (e Env) Expand(path string) string { return expand(path, e.UserHome) }

// Root returns the harness's folder: from the settings, else from a variable, else below the user's home.
func (e Env) Root(variable, belowHome string) string {
	return cmp.Or(e.Home, e.folder(variable, belowHome))
}

// DataHome is the user's XDG data folder.
func (e Env) DataHome() string { return e.folder("XDG_DATA_HOME", ".local/share") }

// StateHome is the user's XDG state folder.
func (e Env) StateHome() string { return e.folder("XDG_STATE_HOME", ".local/state") }

// ConfigHome is the user's XDG configuration folder.
func (e Env) ConfigHome() string { return e.folder("XDG_CONFIG_HOME", ".config") }

func (e Env) folder(variable, belowHome string) string {
	return cmp.Or(e.Path(variable), filepath.Join(e.UserHome, belowHome))
}

// expand resolves "~". A relative path means nothing here: it depends on where the harness was started.
func expand(path, home string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = home + path[1:]
	}
	if !filepath.IsAbs(path) {
		return ""
	}
	return filepath.Clean(path)
}
