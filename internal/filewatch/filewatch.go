// Package filewatch tells when a few named files change, however they are saved: in place, by
// rename, through a swapped symlink, or by replacing a folder above them. It never polls.
package filewatch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle lets an editor finish a save that takes several steps.
const settle = 40 * time.Millisecond

// Run calls changed once the files are watched and then after every change, until ctx ends.
// The files and their folders need not exist.
func Run(ctx context.Context, files []string, changed func()) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		changed()
		return fmt.Errorf("watch %s: %w", files[0], err)
	}
	defer watcher.Close()
	var steps map[string]bool
	settled := time.NewTimer(0)
	defer settled.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-watcher.Events:
			if steps[event.Name] {
				settled.Reset(settle)
			}
		case <-watcher.Errors: //nolint:errcheck // whatever the cause, events were lost
			settled.Reset(settle)
		case <-settled.C:
			steps = watch(watcher, files)
			changed()
		}
	}
}

// watch points the watcher at the folders that lead to the files, and returns the names that matter.
func watch(watcher *fsnotify.Watcher, files []string) map[string]bool {
	for _, folder := range watcher.WatchList() {
		_ = watcher.Remove(folder) // fails only for a folder that is gone
	}
	steps := map[string]bool{}
	for _, file := range files {
		watchUpwards(watcher, file, steps)
		if target, err := filepath.EvalSymlinks(file); err == nil && target != file {
			watchUpwards(watcher, target, steps)
		}
	}
	return steps
}

// watchUpwards watches the nearest folder that exists above path. It goes one higher for a
// symlinked folder, which can be swapped with no event inside it.
func watchUpwards(watcher *fsnotify.Watcher, path string, steps map[string]bool) {
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		steps[path], steps[folder] = true, true
		if watcher.Add(folder) != nil {
			continue
		}
		if _, err := os.Readlink(folder); err != nil {
			return
		}
	}
}
