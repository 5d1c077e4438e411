package chat

import (
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// NewScreenshotPath returns an unused path for a PNG file in a private folder that exists.
// It removes screenshots that are a week old and in no draft.
func (e *Engine) NewScreenshotPath() (string, error) {
	const keptFor = 7 * 24 * time.Hour
	dir := filepath.Join(e.options.Dir, "screenshots")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	e.mu.Lock()
	e.load()
	drafts, allKnown := slices.Collect(maps.Values(e.lastingDrafts())), e.store.warning == ""
	e.mu.Unlock()
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		wanted := slices.ContainsFunc(drafts, func(draft Message) bool { return holds(draft.Attachments, path) })
		if info, err := entry.Info(); err == nil && allKnown && !wanted && time.Since(info.ModTime()) > keptFor {
			os.Remove(path)
		}
	}
	return filepath.Join(dir, time.Now().Format("screenshot-20060102-150405-")+strings.ToLower(rand.Text()[:4])+".png"), nil
}
