// Package tools holds the built-in tools. Reading a project's ordinary files is free, all else asks
// first, and every tool is bounded in output and time.
package tools

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agentik/chat/agent"
	"agentik/internal/paths"
)

// maxOutput is the most that a tool returns, in bytes.
const maxOutput = 48 << 10

// Workspace is one agent's view of a project. Its tools are used one at a time.
type Workspace struct {
	Env      []string // of commands
	Readable []string // further real paths that are free to read
	// Redact takes keys out of a text before a limit cuts it, since half a key is no longer recognised.
	Redact func(string) string

	root string
	seen map[string][sha256.Size]byte // each file as the model last had it
}

// NewWorkspace returns the workspace of a project's folder.
func NewWorkspace(dir string) (*Workspace, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, fmt.Errorf("open the project: %w", err)
	}
	unchanged := func(text string) string { return text }
	return &Workspace{Redact: unchanged, root: root, seen: map[string][sha256.Size]byte{}}, nil
}

// Tools returns all the built-in tools.
func (w *Workspace) Tools() []agent.Tool {
	return []agent.Tool{
		agent.NewTool("read", "Read a text file. A long one comes in parts.", w.read),
		agent.NewTool("write", "Create a file, or replace all of it.", w.write),
		agent.NewTool("edit", "Replace one exact, unique passage of a file.", w.edit),
		agent.NewTool("update", "Make several edits to one file, in order. Either all apply or none.", w.update),
		agent.NewTool("list", "List a folder.", w.list),
		agent.NewTool("glob", "Find files by a pattern for their path, such as src/**/*.go.", w.glob),
		agent.NewTool("find", "Find files and folders, at any depth, by a part of their name or a pattern for it.", w.find),
		agent.NewTool("grep", "Search text files for a regular expression (RE2).", w.grep),
		agent.NewTool("bash", "Run a command in the project, without input. What it leaves in the background is ended with it.", w.bash),
		agent.NewTool("webfetch", "Fetch a web page as text.", w.fetch),
	}
}

// resolve returns the real path of a file that need not exist.
func (w *Workspace) resolve(path string) (string, error) {
	if path = paths.Expand(path); !filepath.IsAbs(path) {
		path = filepath.Join(w.root, path)
	}
	path = filepath.Clean(path)
	real, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return real, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("%s is a link to nothing", path)
	}
	parent, err := w.resolve(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// caution says why a real path is not free to read, or nothing.
func (w *Workspace) caution(real string) string {
	below, err := filepath.Rel(w.root, real)
	switch {
	case below == "." || slices.Contains(w.Readable, real):
		return ""
	case err != nil || !filepath.IsLocal(below):
		return " (outside the project)"
	case slices.ContainsFunc(strings.Split(below, "/"), private):
		return " (hidden, or may hold secrets)"
	default:
		return ""
	}
}

// secretName matches files that usually hold secrets, and their backups.
var secretName = regexp.MustCompile(`(?is)^(` +
	`.*\.(env|pem|key|p12|pfx|ppk|tfvars|tfvars\.json|tfstate)|credentials(\.json)?|id_(rsa|dsa|ecdsa|ed25519)([-_][^.]*)?` +
	`)(\.(\d+|bak|backup|old|orig))*~?$`)

func private(name string) bool { return strings.HasPrefix(name, ".") || secretName.MatchString(name) }

// reach resolves a path for reading, and asks unless that is free.
func (w *Workspace) reach(verb, path string, ask agent.Ask) (string, error) {
	real, err := w.resolve(path)
	if err != nil {
		return "", err
	}
	if why := w.caution(real); why != "" {
		return real, ask(agent.Request{Title: verb + " " + real + why, Path: real})
	}
	return real, nil
}

// short names a real path from the project, if it lies there.
func (w *Workspace) short(real string) string { return strings.TrimPrefix(real, w.root+"/") }
