package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2"
)

// Change sets or removes one key.
type Change struct {
	Key     string // dotted, such as "theme.mode"
	literal string // empty removes the key
}

// Set is the change that gives key a value.
func Set[T bool | int | ~string | []string](key string, value T) Change {
	// A map with one value of these types always encodes.
	line, _ := toml.Marshal(map[string]T{"v": value})
	return Change{Key: key, literal: strings.TrimSpace(strings.TrimPrefix(string(line), "v ="))}
}

// Unset is the change that returns key to its default.
func Unset(key string) Change { return Change{Key: key} }

// Edit applies a change to the file at path and returns the new settings. Comments, symlinks and
// the file's mode stay. A file that is read-only or has a mistake is left alone.
func Edit(path string, change Change) (Settings, error) {
	target, err := writableTarget(path)
	if err != nil {
		return Settings{}, err
	}
	text, err := read(target)
	if err != nil {
		return Settings{}, err
	}
	body := bytes.TrimPrefix(text, byteOrderMark)
	mark := text[:len(text)-len(body)]
	if body, err = change.apply(body); err != nil {
		return Settings{}, fmt.Errorf("%s: %w", path, err)
	}
	edited, err := Parse(body)
	if err != nil {
		return Settings{}, fmt.Errorf("%s was not changed: %w", path, err)
	}
	if err := renameio.WriteFile(target, slices.Concat(mark, body), 0o600); err != nil {
		return Settings{}, fmt.Errorf("save settings: %w", err)
	}
	return edited, nil
}

// writableTarget follows symlinks to the file that an edit replaces.
func writableTarget(path string) (string, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return path, os.MkdirAll(filepath.Dir(path), 0o700)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", fmt.Errorf("follow the link %s: %w", path, err)
	}
	info, err := os.Stat(target)
	if err != nil {
		return "", err
	}
	const writeAccess = 2
	if info.Mode()&0o200 == 0 || syscall.Access(target, writeAccess) != nil {
		return "", fmt.Errorf("%s is read-only: change it where it is generated", path)
	}
	return target, nil
}

func (c Change) apply(text []byte) ([]byte, error) {
	entries := outline(text)
	for _, found := range entries {
		switch {
		case found.isInline && strings.HasPrefix(c.Key, found.key+"."):
			return nil, fmt.Errorf("line %d: %s is an inline table: change it in an editor", lineAt(text, found.start), found.key)
		case found.key != c.Key:
		case c.literal == "":
			return removeEntry(text, found), nil
		default:
			return slices.Concat(text[:found.valueStart], []byte(c.literal), text[found.end:]), nil
		}
	}
	if c.literal == "" {
		return text, nil
	}
	return c.insert(text, entries), nil
}

// removeEntry takes out the entry's line, but leaves a comment on it.
func removeEntry(text []byte, found entry) []byte {
	start, end := found.start, endOfLine(text, found.end)
	if len(bytes.TrimSpace(text[found.end:end])) > 0 {
		end = len(text) - len(bytes.TrimLeft(text[found.end:], " \t"))
	} else {
		start = bytes.LastIndexByte(text[:start], '\n') + 1
	}
	return slices.Concat(text[:start], text[end:])
}

// insert adds the key after the last entry of its table.
func (c Change) insert(text []byte, entries []entry) []byte {
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = slices.Concat(text, []byte(newline))
	}
	table := c.Key[:max(0, strings.LastIndex(c.Key, "."))]
	at, under := -1, table
	for _, found := range entries {
		dottedSibling := !found.isHeader && len(found.table) < len(table) && strings.HasPrefix(found.key, table+".")
		if found.table == table || dottedSibling {
			at, under = endOfLine(text, found.end), found.table
		}
	}
	line := strings.TrimPrefix(c.Key[len(under):], ".") + " = " + c.literal + newline
	switch {
	case at >= 0:
	case len(entries) == 0 && table == "":
		at = len(text)
	case table == "":
		at = 0
	default:
		at, line = len(text), newline+"["+table+"]"+newline+line
	}
	return slices.Concat(text[:at], []byte(line), text[at:])
}

func endOfLine(text []byte, from int) int {
	if length := bytes.IndexByte(text[from:], '\n'); length >= 0 {
		return from + length + 1
	}
	return len(text)
}
