package tools

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"agentik/chat/agent"
)

type writeArguments struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

type replacement struct {
	Old string  `json:"old_text"`
	New *string `json:"new_text"`
}

type editArguments struct {
	Path string `json:"path"`
	Old  string `json:"old_text"`
	New  string `json:"new_text"`
	All  bool   `json:"replace_all,omitempty" description:"Replace every occurrence"`
}

type updateArguments struct {
	Path  string        `json:"path"`
	Edits []replacement `json:"edits"`
}

func (w *Workspace) write(_ context.Context, args writeArguments, ask agent.Ask) (string, error) {
	path, err := w.resolve(args.Path)
	if err != nil {
		return "", err
	}
	return w.change("Write", path, ask, func(text string) (string, error) { return overwrite(text, args.Content) })
}

func (w *Workspace) edit(_ context.Context, args editArguments, ask agent.Ask) (string, error) {
	return w.revise(args.Path, ask, func(text string) (string, error) { return replace(text, args.Old, args.New, args.All) })
}

func (w *Workspace) update(_ context.Context, args updateArguments, ask agent.Ask) (string, error) {
	return w.revise(args.Path, ask, func(text string) (_ string, err error) {
		for i, edit := range args.Edits {
			if edit.New == nil {
				return "", fmt.Errorf("edit %d: new_text is missing", i+1)
			}
			if text, err = replace(text, edit.Old, *edit.New, false); err != nil {
				return "", fmt.Errorf("edit %d: %w", i+1, err)
			}
		}
		return text, nil
	})
}

func (w *Workspace) revise(name string, ask agent.Ask, rewrite func(string) (string, error)) (string, error) {
	path, err := w.resolve(name)
	if err != nil {
		return "", err
	}
	// Whether a passage matches would tell the model what the file holds.
	if _, seen := w.seen[path]; !seen {
		if _, err := w.reach("Read", path, ask); err != nil {
			return "", err
		}
	}
	if _, err := os.Stat(path); err != nil {
		return "", err
	}
	return w.change("Edit", path, ask, rewrite)
}

// change replaces a file in one step, if it is still what the model read and what the user was shown.
func (w *Workspace) change(verb, path string, ask agent.Ask, rewrite func(string) (string, error)) (string, error) {
	errChanged := fmt.Errorf("%s has changed since it was read: read it again", w.short(path))
	before, err := load(path)
	exists := !errors.Is(err, fs.ErrNotExist)
	if exists && err != nil {
		return "", err
	}
	if exists && unix.Access(path, unix.W_OK) != nil {
		return "", fmt.Errorf("%s is read-only", w.short(path))
	}
	if seen, was := w.seen[path]; was && exists && seen != sha256.Sum256(before) {
		return "", errChanged
	}
	after, err := rewrite(string(before))
	if err != nil {
		return "", err
	}
	shown := &agent.Change{Path: path, Old: string(before), New: after}
	if err := ask(agent.Request{Title: verb + " " + w.short(path) + w.caution(path), Change: shown}); err != nil {
		return "", err
	}
	now, err := load(path)
	real, _ := w.resolve(path) // on an error it differs
	if real != path || !bytes.Equal(now, before) || exists && err != nil || !exists && !errors.Is(err, fs.ErrNotExist) {
		return "", errChanged
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	if err := renameio.WriteFile(path, []byte(after), 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return "", err
	}
	w.seen[path] = sha256.Sum256([]byte(after))
	return fmt.Sprintf("Wrote %d bytes to %s.", len(after), w.short(path)), nil
}
