// Package history counts and searches everything that the harnesses have recorded, through the monitor's own parsers.
//
// The usage store is the user's data: it outlives the journals and holds no conversation text.
// The search index is a cache of the journals that exist now. Each is brought up to date when it is asked.
package history

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentik/monitor"
)

// History is the stored past of one monitor's harnesses.
type History struct {
	Monitor     *monitor.Monitor
	UsageStore  string
	SearchIndex string
	// Progress, if set, is told how many bytes of new journals have been read.
	Progress func(done, total int64)
}

// Keep stores the calls that are new, and has the search index forget what it should.
func (h History) Keep(ctx context.Context) error {
	if _, err := h.withUsage(ctx, nil); err != nil {
		return err
	}
	if _, err := os.Stat(h.SearchIndex); err != nil {
		return nil
	}
	_, err := h.withIndex(ctx, func(*store, *catalog, *monitor.Archive) error { return nil })
	return err
}

// listMeanwhile starts listing the archive. The function returned waits for it.
func (h History) listMeanwhile(ctx context.Context) func() *monitor.Archive {
	var archive monitor.Archive
	listed := make(chan struct{})
	go func() {
		archive = h.Monitor.Archive(ctx)
		close(listed)
	}()
	return func() *monitor.Archive {
		<-listed
		return &archive
	}
}

const asideMark = ".damaged-"

// withUsage brings the usage store up to date and runs job, if there is one, on all its calls.
// A damaged store is set aside, and job runs again on a new one.
func (h History) withUsage(ctx context.Context, job func(*catalog) error) ([]monitor.Warning, error) {
	held, err := lock(ctx, h.UsageStore)
	if err != nil {
		return nil, fmt.Errorf("open the usage store: %w", err)
	}
	defer held.Close()
	archive := h.listMeanwhile(ctx)
	run := func(s *store) error {
		c, err := readCatalog(s)
		if err == nil && job != nil {
			err = c.readBatches(s)
		}
		if err != nil {
			return err
		}
		c.match(archive())
		if err := c.update(s, archive(), newCallCollector, h.Progress); err != nil || job == nil {
			return err
		}
		return job(c)
	}
	err = use(ctx, h.UsageStore, usageSchema, run)
	if isDamage(err) {
		aside := h.UsageStore + asideMark + time.Now().UTC().Format("20060102T150405.000000")
		if err = withJournal(func(suffix string) error { return os.Rename(h.UsageStore+suffix, aside+suffix) }); err == nil {
			err = use(ctx, h.UsageStore, usageSchema, run)
		}
	}
	warnings := append(archive().Warnings, h.setAside()...)
	if err != nil {
		return nil, fmt.Errorf("the usage store %s: %w", h.UsageStore, err)
	}
	return warnings, nil
}

// setAside reports damaged stores for as long as they are kept: the run that found one may have been in the background.
func (h History) setAside() (warnings []monitor.Warning) {
	dir, name := filepath.Split(h.UsageStore)
	entries, _ := os.ReadDir(dir) // the store has just been opened there
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+asideMark) && !strings.HasSuffix(entry.Name(), "-journal") {
			warnings = append(warnings, monitor.Warning{Source: "usage", Message: "a damaged store was set aside as " + dir + entry.Name() +
				"; totals lack the journals that were deleted before then. Move the file away to end this warning"})
		}
	}
	return warnings
}

// withIndex runs job on the search index, once that has forgotten what is deleted or excluded.
func (h History) withIndex(ctx context.Context, job func(*store, *catalog, *monitor.Archive) error) ([]monitor.Warning, error) {
	held, err := lock(ctx, h.SearchIndex)
	if err != nil {
		return nil, fmt.Errorf("open the search index: %w", err)
	}
	defer held.Close()
	archive := h.listMeanwhile(ctx)
	run := func(s *store) error {
		c, err := readCatalog(s)
		if err != nil {
			return err
		}
		c.match(archive())
		if err := forget(s, c); err != nil {
			return err
		}
		return job(s, c, archive())
	}
	err = use(ctx, h.SearchIndex, searchSchema, run)
	if isDamage(err) || errors.Is(err, errOtherVersion) {
		if err = withJournal(func(suffix string) error { return os.Remove(h.SearchIndex + suffix) }); err == nil {
			err = use(ctx, h.SearchIndex, searchSchema, run)
		}
	}
	warnings := archive().Warnings
	if err != nil {
		return nil, fmt.Errorf("the search index %s: %w", h.SearchIndex, err)
	}
	return warnings, nil
}

// withJournal does the same to a database and to its rollback journal, if it has one.
func withJournal(do func(suffix string) error) error {
	if err := do("-journal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return do("")
}
