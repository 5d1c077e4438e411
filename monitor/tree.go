package monitor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"agentik/monitor/journal"
)

// Tree is a folder of journals.
type Tree struct {
	Root    string
	Depth   int    // how many levels of folders lie between Root and a journal, at most
	Pattern string // what a journal's name matches; a star stands for any text
}

// Holds reports whether a path below Root has the place and the name of a journal.
func (t Tree) Holds(path string) bool {
	return strings.Count(path[len(t.Root):], "/") <= t.Depth+1 && t.matches(filepath.Base(path))
}

// matches does what filepath.Match would, which takes a fifth of a walk's time.
func (t Tree) matches(name string) bool {
	start, pattern, more := strings.Cut(t.Pattern, "*")
	rest, found := strings.CutPrefix(name, start)
	if !more {
		return name == start
	}
	for found {
		var part string
		if part, pattern, more = strings.Cut(pattern, "*"); !more {
			return strings.HasSuffix(rest, part)
		}
		_, rest, found = strings.Cut(rest, part)
	}
	return false
}

// entry is a name in a folder that is open, where the kernel finds it in half the time that a whole path takes.
type entry struct {
	folder     int
	name, path string
}

func entryAt(path string) entry { return entry{unix.AT_FDCWD, path, path} }

func (e entry) stat() (File, error) {
	var status unix.Stat_t
	err := unix.Fstatat(e.folder, e.name, &status, 0)
	for errors.Is(err, unix.EINTR) { // as on a FUSE file system
		err = unix.Fstatat(e.folder, e.name, &status, 0)
	}
	if err != nil {
		return File{}, &fs.PathError{Op: "stat", Path: e.path, Err: err}
	}
	kind := status.Mode & unix.S_IFMT
	if kind != unix.S_IFREG && kind != unix.S_IFDIR {
		return File{}, journal.ErrNotRegular
	}
	return File{e.path, status.Size, time.Unix(status.Mtim.Unix()), kind == unix.S_IFDIR, status.Ino}, nil
}

// walk visits what is named like a journal, in no order. It follows links; Depth ends any loop among them.
// Only a fault in dir itself is returned.
func (t Tree) walk(dir string, depth int, enter func(dir string), visit func(entry)) error {
	enter(dir)
	folder, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	defer folder.Close()
	descriptor := int(folder.Fd())
	listed, err := folder.ReadDir(-1)
	for _, one := range listed {
		switch name := one.Name(); {
		case !one.IsDir() && t.matches(name):
			visit(entry{descriptor, name, dir + "/" + name})
		case depth < t.Depth && one.Type()&(fs.ModeDir|fs.ModeSymlink) != 0:
			_ = t.walk(dir+"/"+name, depth+1, enter, visit) // one project's folder must not hide the others
		}
	}
	return err
}

// EachJournal visits every journal of a tree, in no order. Nothing is watched or remembered, so it is for Source.Archive.
func (p *Probe) EachJournal(tree Tree, visit func(File)) {
	err := tree.walk(tree.Root, 0, func(string) {}, func(e entry) {
		if file, err := e.stat(); err == nil && !file.IsDir {
			visit(file)
		}
	})
	if err != nil && !absent(err) {
		p.failure = withoutFolder(err)
	}
}
