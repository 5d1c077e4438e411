package monitor

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"agentik/monitor/journal"
)

// maxDocument bounds the small files that are read whole, such as pid files.
const maxDocument = 1 << 20

// File is what a scan knows of a path without reading it. Its zero value means that nothing is there.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
	IsDir    bool
	inode    uint64
}

// Exists reports whether a regular file or a folder is there.
func (f File) Exists() bool { return f.Path != "" }

// fileMemo is an answer about one path, with the watches that tell when it changes.
type fileMemo[T any] struct {
	value   T
	valid   bool
	watches []*watch
	target  string // where the path leads, if it is a link
}

func newFileMemo[T any]() *fileMemo[T] { return new(fileMemo[T]) }

func (m *fileMemo[T]) release(p *Probe) {
	for _, old := range m.watches {
		p.unwatch(old)
	}
}

// load refreshes the answer. It watches before it reads, so that no change falls in between.
func (m *fileMemo[T]) load(p *Probe, path, folder string, read func() (T, error)) T {
	if m.valid {
		return m.value
	}
	old := *m
	m.watches, m.target = []*watch{p.watch(folder)}, ""
	if p.Watching() {
		if _, err := os.Readlink(path); err == nil {
			m.target, _ = filepath.EvalSymlinks(path)
		}
		if m.target != "" {
			m.watches = append(m.watches, p.watch(filepath.Dir(m.target)))
		}
	}
	old.release(p)
	value, err := read()
	if err != nil && !absent(err) {
		p.failure = withoutFolder(err)
		return m.value
	}
	m.value, m.valid = value, true
	return value
}

// Stat describes a path.
func (p *Probe) Stat(path string) File {
	return p.stats.get(path, newFileMemo).load(p, path, filepath.Dir(path), entryAt(path).stat)
}

// List returns the sorted names in a folder.
func (p *Probe) List(dir string) []string {
	return p.listings.get(dir, newFileMemo).load(p, dir, dir, func() ([]string, error) {
		entries, err := os.ReadDir(dir)
		names := make([]string, len(entries))
		for i, entry := range entries {
			names[i] = entry.Name()
		}
		return names, err
	})
}

// Text returns the content of a small file.
func (p *Probe) Text(path string) string { return p.document(path, func(string) bool { return true }) }

// JSON returns the content of a small JSON file. While one is half rewritten, its last whole content stands.
func (p *Probe) JSON(path string) gjson.Result { return gjson.Parse(p.document(path, gjson.Valid)) }

func (p *Probe) document(path string, whole func(string) bool) string {
	memo := p.documents.get(path, newFileMemo)
	return memo.load(p, path, filepath.Dir(path), func() (string, error) {
		file, err := journal.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		content, err := io.ReadAll(io.LimitReader(file, maxDocument))
		if text := strings.TrimPrefix(string(content), "\uFEFF"); text != "" && whole(text) {
			return text, err
		}
		return memo.value, err
	})
}

// watch watches a folder or, until that exists, its nearest ancestor.
func (p *Probe) watch(dir string) *watch {
	if !p.Watching() {
		return nil
	}
	added, err := p.watcher.add(p.inbox, dir)
	switch {
	case err == nil:
		return added
	case errors.Is(err, syscall.ENOSPC):
		p.degraded = errors.New("the limit fs.inotify.max_user_watches is reached")
	case errors.Is(err, syscall.EMFILE):
		p.degraded = errors.New("the limit fs.inotify.max_user_instances or that on open files is reached")
	case errors.Is(err, fs.ErrPermission), dir == filepath.Dir(dir):
		p.degraded = fmt.Errorf("a folder cannot be watched: %w", fs.ErrPermission)
	default:
		ancestor := p.watch(filepath.Dir(dir))
		// The folder may have come before its ancestor was watched.
		if added, err := p.watcher.add(p.inbox, dir); err == nil {
			p.unwatch(ancestor)
			return added
		}
		return ancestor
	}
	return nil
}

func (p *Probe) unwatch(old *watch) {
	if old != nil {
		p.watcher.remove(old)
	}
}

// Below reports whether a path that a process holds open, which has no links in it, lies in dir.
// A process that keeps its files elsewhere belongs to another home or another container.
func Below(path, dir string) bool {
	if dir == "" {
		return false
	}
	if within(path, dir) {
		return true
	}
	real, err := filepath.EvalSymlinks(dir)
	return err == nil && within(path, real)
}

// within reports whether path is dir or lies below it.
func within(path, dir string) bool {
	return strings.HasPrefix(path, dir) && (len(path) == len(dir) || path[len(dir)] == '/' || dir == "/")
}

// absorbFile forgets the answers that depend on one path, and reports whether there were any.
func (p *Probe) absorbFile(path string, moved bool) bool {
	changed := p.forget(func(known string) bool { return known == path || moved && within(known, path) })
	if listing := p.listings[filepath.Dir(path)]; moved && listing != nil {
		listing.value.valid, changed = false, true
	}
	for _, tree := range p.trees {
		changed = tree.value.absorb(p, path, moved) || changed
	}
	return changed
}

func (p *Probe) forget(affected func(path string) bool) bool {
	stats, documents, listings := expire(p.stats, affected), expire(p.documents, affected), expire(p.listings, affected)
	changed := stats || documents || listings
	for tree, index := range p.trees {
		if affected(tree.Root) {
			index.value.valid, changed = false, true
		}
	}
	return changed
}

func expire[T any](memos cache[string, *fileMemo[T]], affected func(string) bool) bool {
	changed := false
	for path, memo := range memos {
		if affected(path) || memo.value.target != "" && affected(memo.value.target) {
			memo.value.valid, changed = false, true
		}
	}
	return changed
}
