package tools

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"agentik/chat/agent"
)

const (
	maxFile       = 16 << 20
	maxLines      = 2000
	maxLineLength = 4000
	byteOrderMark = "\uFEFF"
)

// load returns a text file, and refuses any other kind.
func load(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder", path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFile:
		return nil, fmt.Errorf("%s is too large: %d bytes, and the limit is %d MiB", path, info.Size(), maxFile>>20)
	}
	text, err := os.ReadFile(path)
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, fmt.Errorf("%s is a binary file, or text in UTF-16", path)
	}
	return text, err
}

type readArguments struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty" description:"The first line, counted from 1"`
	Limit  int    `json:"limit,omitempty" description:"How many lines"`
}

func (w *Workspace) read(_ context.Context, args readArguments, ask agent.Ask) (string, error) {
	path, err := w.reach("Read", args.Path, ask)
	if err != nil {
		return "", err
	}
	text, err := load(path)
	if err != nil {
		return "", err
	}
	w.seen[path] = sha256.Sum256(text)
	var out strings.Builder
	first, limit, number := max(1, args.Offset), cmp.Or(max(0, args.Limit), maxLines), 0
	for line := range lines(text) {
		if number++; number < first {
			continue
		}
		if number-first >= limit || out.Len() > maxOutput-maxLineLength {
			fmt.Fprintf(&out, "[There is more: go on with offset %d.]", number)
			break
		}
		out.WriteString(w.clip(line, maxLineLength) + "\n")
	}
	if number < first && first > 1 {
		return "", fmt.Errorf("the file has only %d lines", number)
	}
	return out.String(), nil
}

// clip returns a line as valid text of about limit bytes at most.
func (w *Workspace) clip(whole []byte, limit int) string {
	line, note := w.Redact(string(whole)), ""
	if len(line) > limit {
		line, note = line[:limit], fmt.Sprintf(" [line cut: %d more bytes]", len(line)-limit)
	}
	return strings.ToValidUTF8(line, "\uFFFD") + note
}
