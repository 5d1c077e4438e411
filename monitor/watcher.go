package monitor

import (
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// watcher shares one inotify instance among all probes.
type watcher struct {
	notify *fsnotify.Watcher
	err    error // why there is no instance

	mu      sync.Mutex
	watches map[string][]*watch // by the folder's real path
}

// watch is one probe's interest in one folder, under the name by which the probe knows it.
type watch struct {
	inbox     *inbox
	dir, real string
}

func newWatcher() *watcher {
	notify, err := fsnotify.NewWatcher()
	return &watcher{notify: notify, err: err, watches: map[string][]*watch{}}
}

// run delivers events until close is called.
func (w *watcher) run() {
	for w.notify != nil {
		select {
		case event, open := <-w.notify.Events:
			if !open {
				return
			}
			w.deliver(event)
		case err, open := <-w.notify.Errors:
			if !open {
				return
			}
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				w.overflow()
			}
		}
	}
}

func (w *watcher) close() {
	if w.notify != nil {
		w.notify.Close()
	}
}

func (w *watcher) deliver(event fsnotify.Event) {
	if event.Op == fsnotify.Chmod {
		return
	}
	moved := event.Op != fsnotify.Write
	w.mu.Lock()
	defer w.mu.Unlock()
	var told []watch
	for _, parent := range w.watches[filepath.Dir(event.Name)] {
		if !slices.Contains(told, *parent) {
			told = append(told, *parent)
			parent.inbox.fileChanged(filepath.Join(parent.dir, filepath.Base(event.Name)), moved)
		}
	}
	for _, self := range w.watches[event.Name] {
		self.inbox.fileChanged(self.dir, moved)
	}
}

func (w *watcher) overflow() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, watches := range w.watches {
		for _, each := range watches {
			each.inbox.everythingChanged()
		}
	}
}

// add watches a folder. The kernel is asked each time, since the folder may have been replaced.
func (w *watcher) add(inbox *inbox, dir string) (*watch, error) {
	real, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	if w.err != nil {
		return nil, w.err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.notify.Add(real); err != nil {
		return nil, err
	}
	added := &watch{inbox, dir, real}
	w.watches[real] = append(w.watches[real], added)
	return added, nil
}

func (w *watcher) remove(old *watch) {
	w.mu.Lock()
	defer w.mu.Unlock()
	left := slices.DeleteFunc(w.watches[old.real], func(each *watch) bool { return each == old })
	w.watches[old.real] = left
	if len(left) == 0 {
		delete(w.watches, old.real)
		_ = w.notify.Remove(old.real) // it fails if the folder has gone, and the watch with it
	}
}
