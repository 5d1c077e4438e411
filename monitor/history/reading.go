package history

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"golang.org/x/sys/unix"

	"agentik/monitor"
	"agentik/monitor/journal"
)

// place is where the reading of a journal goes on.
type place struct {
	Reader string
	Listed int64 // the file's size when it was listed
	Tail   journal.Tail
	Parser monitor.Parser
}

// reading is one pass over what is new in one conversation.
type reading struct {
	updater      *updater
	conversation *conversation
	collector    collector
	out          *monitor.Emitter
	facts        monitor.Digest
	at           monitor.Cursor
	counted      int64 // bytes reported as progress
}

func (r *reading) take(event *monitor.Event) {
	if event.Kind == monitor.KindHeader {
		r.facts.Apply(event)
	} else {
		r.collector.take(r.at, event)
	}
}

func (r *reading) readRows(ctx context.Context) error {
	if r.conversation.saved {
		// The old rows must go in the same transaction as the new ones come, so resume only marks them.
		if err := r.updater.withStore(func(s *store) error { return r.collector.resume(s, true) }); err != nil {
			return err
		}
	}
	if err := r.conversation.stored.Rows(ctx, r.out, func(at monitor.Cursor) bool {
		r.at = at
		return true
	}); err != nil {
		return unreadable{err}
	}
	return r.write(place{}, true)
}

func (r *reading) readFile(ctx context.Context) error {
	stored := r.conversation.stored
	file, err := journal.Open(stored.Path)
	if err != nil {
		return unreadable{err}
	}
	defer file.Close()
	here := place{Reader: readerVersion, Listed: stored.Size, Parser: stored.Format.NewParser()}
	if r.conversation.saved {
		if err := r.updater.withStore(func(s *store) error { return r.resume(s, file, &here) }); err != nil {
			return err
		}
	} else {
		r.conversation.created = creation(file)
	}
	for ctx.Err() == nil {
		if err := r.step(file, &here); err != nil {
			return unreadable{err}
		}
		finished := here.Tail.Behind(file) == 0
		if err := r.write(here, finished); err != nil || finished {
			return err
		}
	}
	return ctx.Err()
}

func (r *reading) step(file journal.File, here *place) (err error) {
	defer monitor.Survive(&err)
	return here.Tail.Read(file, r.conversation.stored.Format.Framing, stepBytes, func(at int64, record string) {
		r.at = monitor.Cursor(at)
		monitor.Feed(here.Parser, record, r.out)
	})
}

// resume moves here to the saved place, unless the file has been rewritten since.
func (r *reading) resume(s *store, file journal.File, here *place) error {
	var encoded []byte
	if err := s.each("SELECT place FROM places WHERE conversation = ?", []any{r.conversation.number}, []any{&encoded}, func() error {
		return nil
	}); err != nil {
		return err
	}
	saved := place{Parser: r.conversation.stored.Format.NewParser()}
	continues := json.Unmarshal(encoded, &saved) == nil && saved.Reader == readerVersion && saved.Tail.Continues(file)
	// A file that changed without growing was edited in place, as Oh My Pi does to its title.
	if continues = continues && (saved.Listed != here.Listed || r.conversation.version == 0); continues {
		here.Tail, here.Parser = saved.Tail, saved.Parser
	}
	return r.collector.resume(s, !continues)
}

func (r *reading) write(here place, finished bool) error {
	c, u := r.conversation, r.updater
	encoded, err := json.Marshal(here)
	if err != nil {
		return unreadable{err}
	}
	return u.withStore(func(s *store) error {
		c.id, c.parent, c.cwd = r.facts.ID, cmp.Or(c.stored.Known.Parent, r.facts.Parent), r.facts.Cwd
		if c.hidden = u.archive.Excluded.Covers(c.cwd); c.hidden { // its folder was recorded only just now
			return nil
		}
		c.modified, c.version = milliseconds(c.stored.Modified), 0
		if finished {
			c.version = versionOf(c.stored)
		}
		if err := r.collector.write(s, r.facts.Title); err != nil {
			return err
		}
		if err := c.save(s); err != nil {
			return err
		}
		if err := s.exec("INSERT OR REPLACE INTO places VALUES (?, ?)", c.number, encoded); err != nil {
			return err
		}
		u.done, r.counted = u.done+here.Tail.Offset()-r.counted, here.Tail.Offset()
		if u.progress != nil {
			u.progress(min(u.done, u.total), u.total)
		}
		if time.Since(u.checkpointed) < checkpointEvery {
			return nil
		}
		u.checkpointed = time.Now()
		return s.checkpoint()
	})
}

// creation is when a file was made, or zero where the file system does not say.
func creation(file journal.File) int64 {
	var status unix.Statx_t
	if err := unix.Statx(unix.AT_FDCWD, file.Name(), 0, unix.STATX_BTIME, &status); err != nil || status.Mask&unix.STATX_BTIME == 0 {
		return 0
	}
	return milliseconds(time.Unix(status.Btime.Sec, int64(status.Btime.Nsec)))
}
