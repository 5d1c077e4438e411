package monitor

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Tree is a folder of journals.
type Tree struct {
	Root    string
	Depth   int    // how many levels of folders lie between Root and a journal, at most
	Pattern string // what a journal's name matches, as in filepath.Match
}

// newestKept is how many files of a tree are remembered, whatever its size.
const newestKept = 48

// treeIndex keeps a tree's newest files up to date from events, after one walk.
type treeIndex struct {
	Tree
	valid   bool
	newest  []File // newest first
	watches map[string]*watch
	found   map[string]*cached[string] // answers of Find
	paths   []string                   // every journal, kept only for the scan that needed it
}

func (p *Probe) tree(tree Tree) *treeIndex {
	index := p.trees.get(tree, func() *treeIndex { return &treeIndex{Tree: tree} })
	if !index.valid {
		old := *index
		*index = treeIndex{Tree: tree, valid: true, watches: map[string]*watch{}, found: old.found}
		for _, answer := range index.found {
			answer.used = answer.value != ""
		}
		index.endScan()
		index.add(p, tree.Root, 0)
		old.release(p)
	}
	return index
}

// Newest returns the most recently written journals of a tree, newest first.
func (p *Probe) Newest(tree Tree) []File { return slices.Clone(p.tree(tree).newest) }

// Recent returns the journals of a tree that are within the scan's scope, newest first.
func (p *Probe) Recent(tree Tree) []File {
	files := slices.DeleteFunc(p.Newest(tree), func(f File) bool { return !p.IsRecent(f.Modified) })
	if p.target == "" {
		return files
	}
	// Some harnesses put only the start of an id in a file's name.
	const shortID = 8
	for _, path := range p.tree(tree).all(p) {
		named := strings.Contains(path[len(tree.Root):], p.target[:min(len(p.target), shortID)])
		if named && !slices.ContainsFunc(files, func(f File) bool { return f.Path == path }) {
			if file, err := statFile(path); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// Find returns the path of the journal whose name ends in suffix, or nothing.
func (p *Probe) Find(tree Tree, suffix string) string {
	index := p.tree(tree)
	answer := index.found[suffix]
	if answer == nil {
		answer = new(cached[string])
		named := func(path string) bool { return strings.HasSuffix(path, suffix) }
		if i := slices.IndexFunc(index.newest, func(f File) bool { return named(f.Path) }); i >= 0 {
			answer.value = index.newest[i].Path
		} else if i := slices.IndexFunc(index.all(p), named); i >= 0 {
			answer.value = index.paths[i]
		}
		if index.found == nil {
			index.found = map[string]*cached[string]{}
		}
		index.found[suffix] = answer
	}
	answer.used = true
	return answer.value
}

func (t *treeIndex) all(p *Probe) []string {
	if t.paths == nil {
		t.paths = []string{}
		t.walk(p, t.Root, 0, func(string) {}, func(path string) { t.paths = append(t.paths, path) })
	}
	return t.paths
}

func (t *treeIndex) endScan() {
	t.paths = nil
	for suffix, answer := range t.found {
		if !answer.used {
			delete(t.found, suffix)
		}
		answer.used = false
	}
}

func (t *treeIndex) release(p *Probe) {
	for _, old := range t.watches {
		p.unwatch(old)
	}
}

func (t *treeIndex) matches(name string) bool {
	matched, _ := filepath.Match(t.Pattern, name)
	return matched
}

// walk follows links; Depth ends any loop among them.
func (t *treeIndex) walk(p *Probe, dir string, depth int, enter, visit func(path string)) {
	enter(dir)
	entries, err := os.ReadDir(dir)
	if err != nil && !absent(err) {
		if depth == 0 {
			p.failure, t.valid = withoutFolder(err), false
		}
		return
	}
	for _, entry := range entries {
		path := dir + "/" + entry.Name()
		switch {
		case !entry.IsDir() && t.matches(entry.Name()):
			visit(path)
		case depth < t.Depth && entry.Type()&(fs.ModeDir|fs.ModeSymlink) != 0:
			t.walk(p, path, depth+1, enter, visit)
		}
	}
}

func (t *treeIndex) add(p *Probe, dir string, depth int) {
	watch := func(dir string) {
		old := t.watches[dir]
		if added := p.watch(dir); added != nil {
			t.watches[dir] = added
			p.unwatch(old)
		}
	}
	t.walk(p, dir, depth, watch, func(path string) { t.note(p, path) })
	t.trim(p)
}

func (t *treeIndex) note(p *Probe, path string) {
	file, err := statFile(path)
	if err != nil || file.IsDir {
		return
	}
	for suffix, answer := range t.found {
		if strings.HasSuffix(path, suffix) {
			answer.value = path
		}
	}
	if t.newest = append(t.newest, file); !p.Everything() && len(t.newest) >= 4*newestKept {
		t.trim(p)
	}
}

func (t *treeIndex) trim(p *Probe) {
	slices.SortFunc(t.newest, func(a, b File) int {
		return cmp.Or(b.Modified.Compare(a.Modified), strings.Compare(b.Path, a.Path))
	})
	t.newest = slices.CompactFunc(t.newest, func(a, b File) bool { return a.Path == b.Path })
	if !p.Everything() && len(t.newest) > newestKept {
		t.newest = slices.Clone(t.newest[:newestKept])
	}
}

// absorb takes in a change at path, and reports whether it concerns the tree.
func (t *treeIndex) absorb(p *Probe, path string, moved bool) bool {
	if !t.valid || path == t.Root || !within(path, t.Root) {
		return false
	}
	depth := strings.Count(path[len(t.Root):], "/")
	isJournal := depth <= t.Depth+1 && t.matches(filepath.Base(path))
	if !isJournal && (!moved || depth > t.Depth) {
		return false
	}
	t.newest = slices.DeleteFunc(t.newest, func(f File) bool { return within(f.Path, path) })
	if isJournal {
		t.note(p, path)
		t.trim(p)
		return true
	}
	_, wasFolder := t.watches[path]
	for dir, old := range t.watches {
		if within(dir, path) {
			p.unwatch(old)
			delete(t.watches, dir)
		}
	}
	file, _ := statFile(path)
	if file.IsDir {
		t.add(p, path, depth)
	}
	return wasFolder || file.IsDir
}
