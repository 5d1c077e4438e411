package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"agentik/chat/agent"
)

const (
	maxResults     = 500
	maxSearchTime  = 30 * time.Second
	maxMatchLength = 300
)

// findings is a list of results that knows when it is full.
type findings struct {
	text  strings.Builder
	count int
	full  bool
}

func (f *findings) add(line string) {
	if f.full = f.full || f.count == maxResults || f.text.Len()+len(line) > maxOutput; !f.full {
		f.count++
		f.text.WriteString(line + "\n")
	}
}

func (f *findings) String() string {
	if f.full {
		return f.text.String() + "[There is more: narrow the search.]"
	}
	return cmp.Or(f.text.String(), "Nothing found.")
}

func marked(name string, entry fs.DirEntry) string {
	if entry.IsDir() {
		return name + "/"
	}
	return name
}

type listArguments struct {
	Path string `json:"path,omitempty" description:"By default the project"`
}

func (w *Workspace) list(_ context.Context, args listArguments, ask agent.Ask) (string, error) {
	dir, err := w.reach("List", args.Path, ask)
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var found findings
	for _, entry := range entries {
		found.add(marked(entry.Name(), entry))
	}
	return found.String(), nil
}

type visitor func(found *findings, path, below string, entry fs.DirEntry)

// walk visits what lies below a path. It follows no links, and leaves out whatever reading would have to ask for.
func (w *Workspace) walk(ctx context.Context, start string, ask agent.Ask, visit visitor) (string, error) {
	root, err := w.reach("Search", start, ask)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxSearchTime, fmt.Errorf("the search was stopped after %v", maxSearchTime))
	defer cancel()
	var found findings
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case found.full:
			return fs.SkipAll
		case path == root && (err != nil || entry.IsDir()):
			return err
		case path == root:
			visit(&found, path, entry.Name(), entry)
		case err != nil: // a folder that cannot be read
		case !private(entry.Name()) && entry.Name() != "node_modules":
			visit(&found, path, strings.TrimPrefix(path[len(root):], "/"), entry)
		case entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
	if err != nil {
		return found.text.String(), err
	}
	return found.String(), nil
}

type nameArguments struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path,omitempty" description:"The folder to search, by default the project. Hidden files below it are left out"`
}

func checkPattern(pattern string) error {
	if !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf("%q is not a valid pattern", pattern)
	}
	return nil
}

func (w *Workspace) glob(ctx context.Context, args nameArguments, ask agent.Ask) (string, error) {
	if err := checkPattern(args.Pattern); err != nil {
		return "", err
	}
	base, pattern := doublestar.SplitPattern(args.Pattern)
	if !filepath.IsAbs(base) {
		base = filepath.Join(args.Path, base)
	}
	return w.walk(ctx, base, ask, func(found *findings, path, below string, entry fs.DirEntry) {
		if !entry.IsDir() && doublestar.MatchUnvalidated(pattern, below) {
			found.add(w.short(path))
		}
	})
}

func (w *Workspace) find(ctx context.Context, args nameArguments, ask agent.Ask) (string, error) {
	wanted := strings.ToLower(args.Pattern)
	return w.walk(ctx, args.Path, ask, func(found *findings, path, below string, entry fs.DirEntry) {
		if strings.Contains(strings.ToLower(entry.Name()), wanted) || doublestar.MatchUnvalidated("**/"+wanted, strings.ToLower(below)) {
			found.add(marked(w.short(path), entry))
		}
	})
}

type grepArguments struct {
	Pattern    string `json:"pattern"`
	Path       string `json:"path,omitempty" description:"A file or folder, by default the project. Hidden files below it are left out"`
	Glob       string `json:"glob,omitempty" description:"Only files that match, such as *.go"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
}

func (w *Workspace) grep(ctx context.Context, args grepArguments, ask agent.Ask) (string, error) {
	files := "**/" + cmp.Or(args.Glob, "*")
	pattern, err := regexp.Compile(args.Pattern)
	if err = cmp.Or(err, checkPattern(files)); err != nil {
		return "", err
	}
	// Most files are ruled out by the pattern's literal start, far faster than by the pattern.
	literal, _ := pattern.LiteralPrefix()
	fold := func(text []byte) []byte { return text }
	if args.IgnoreCase {
		pattern = regexp.MustCompile("(?i)" + args.Pattern)
		fold = bytes.ToUpper
	}
	unread := 0
	output, err := w.walk(ctx, args.Path, ask, func(found *findings, path, below string, entry fs.DirEntry) {
		if !entry.Type().IsRegular() || !doublestar.MatchUnvalidated(files, below) {
			return
		}
		text, err := load(path)
		if err != nil {
			unread++
		}
		if !bytes.Contains(fold(text), fold([]byte(literal))) {
			return
		}
		number := 0
		for line := range lines(text) {
			if number++; !found.full && pattern.Match(line) {
				found.add(fmt.Sprintf("%s:%d: %s", w.short(path), number, w.clip(line, maxMatchLength)))
			}
		}
	})
	if unread > 0 {
		output += fmt.Sprintf("\n[Not searched, as binary, unreadable or over %d MiB: %d files.]", maxFile>>20, unread)
	}
	return output, err
}
