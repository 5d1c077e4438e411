package monitor

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// newestKept is how many files of a tree are remembered, whatever its size.
const newestKept = 48

// treeIndex keeps a tree's newest files up to date from events, after one walk.
type treeIndex struct {
	Tree
	valid   bool
	newest  []rankedFile // newest first
	watches map[string]*watch
	found   map[string]*cached[string] // answers of Find
	paths   []string                   // every journal, kept only for the scan that needed it
}

// rankedFile is ordered by its time, unless it was seen to be written after files whose times are later.
type rankedFile struct {
	File
	rank time.Time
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
func (p *Probe) Newest(tree Tree) []File {
	ranked := p.tree(tree).newest
	files := make([]File, len(ranked))
	for i := range ranked {
		files[i] = ranked[i].File
	}
	return files
}

// Recent returns the journals of a tree that are within the scan's scope, newest first.
func (p *Probe) Recent(tree Tree) []File {
	files := slices.DeleteFunc(p.Newest(tree), func(f File) bool {
		return !p.IsRecent(f.Modified) && !slices.ContainsFunc(p.named, func(id string) bool { return tree.names(f.Path, id) })
	})
	if p.target == "" {
		return files
	}
	for _, path := range p.tree(tree).all(p) {
		if tree.names(path, p.target) && !slices.ContainsFunc(files, func(f File) bool { return f.Path == path }) {
			if file, err := entryAt(path).stat(); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// names reports whether a journal may be a session's. Some harnesses put only the start of an id in a file's name.
func (t Tree) names(path, id string) bool {
	const shortID = 8
	return strings.Contains(path[len(t.Root):], id[:min(len(id), shortID)])
}

// Find returns the path of the journal whose name ends in suffix, or nothing.
func (p *Probe) Find(tree Tree, suffix string) string {
	index := p.tree(tree)
	answer := index.found[suffix]
	if answer == nil {
		answer = new(cached[string])
		named := func(path string) bool { return strings.HasSuffix(path, suffix) }
		if i := slices.IndexFunc(index.newest, func(f rankedFile) bool { return named(f.Path) }); i >= 0 {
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
		t.walkFrom(p, t.Root, 0, func(string) {}, func(e entry) { t.paths = append(t.paths, e.path) })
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

func (t *treeIndex) walkFrom(p *Probe, dir string, depth int, enter func(dir string), visit func(entry)) {
	if err := t.walk(dir, depth, enter, visit); err != nil && !absent(err) && depth == 0 {
		p.failure, t.valid = withoutFolder(err), false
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
	t.walkFrom(p, dir, depth, watch, func(e entry) { t.note(p, e, time.Time{}) })
	t.trim(p)
}

// note takes a journal in, ranked after a time at the earliest.
func (t *treeIndex) note(p *Probe, e entry, after time.Time) {
	file, err := e.stat()
	if err != nil || file.IsDir {
		return
	}
	for suffix, answer := range t.found {
		if strings.HasSuffix(e.path, suffix) {
			answer.value = e.path
		}
	}
	ranked := rankedFile{file, file.Modified}
	if after.After(file.Modified) {
		ranked.rank = after.Add(time.Nanosecond)
	}
	if t.newest = append(t.newest, ranked); !p.Everything() && len(t.newest) >= 4*newestKept {
		t.trim(p)
	}
}

func (t *treeIndex) trim(p *Probe) {
	slices.SortFunc(t.newest, func(a, b rankedFile) int {
		return cmp.Or(b.rank.Compare(a.rank), strings.Compare(b.Path, a.Path))
	})
	t.newest = slices.CompactFunc(t.newest, func(a, b rankedFile) bool { return a.Path == b.Path })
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
	isJournal := t.Holds(path)
	if !isJournal && (!moved || depth > t.Depth) {
		return false
	}
	t.newest = slices.DeleteFunc(t.newest, func(f rankedFile) bool { return within(f.Path, path) })
	if isJournal {
		var latest time.Time
		if len(t.newest) > 0 && t.newest[0].rank.After(p.clock()) { // the clock has been set back
			latest = t.newest[0].rank
		}
		t.note(p, entryAt(path), latest)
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
	file, _ := entryAt(path).stat()
	if file.IsDir {
		t.add(p, path, depth)
	}
	return wasFolder || file.IsDir
}
