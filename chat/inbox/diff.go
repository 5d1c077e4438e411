package inbox

import (
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
)

// Diff is a change to one file. Old is empty for a new file.
type Diff struct {
	Path string `json:"path"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

// Unified returns the change as the hunks of a unified diff, each opened by an "@@" line.
// It compares the two texts, so keep the result and do not call it for every frame.
func (d Diff) Unified() string {
	return strings.TrimPrefix(udiff.Unified("old", "new", d.Old, d.New), "--- old\n+++ new\n")
}
