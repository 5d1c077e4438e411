package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"agentik/monitor"
	"agentik/monitor/journal"
)

const (
	// stepBytes is how much of a journal is read between two writes, which bounds what is held in memory.
	stepBytes = 8 << 20
	// checkpointEvery is how much work an interruption can lose.
	checkpointEvery = 2 * time.Second
	maxReaders      = 4
)

// collector takes in the events of one conversation for one of the databases.
type collector interface {
	wants() monitor.Kind
	// resume is called before any event if the conversation is in the database already.
	resume(s *store, fromStart bool) error
	take(at monitor.Cursor, event *monitor.Event)
	// write stores what has been taken in so far.
	write(s *store, title string) error
}

// place is where the reading of a journal goes on.
type place struct {
	Reader string
	Listed int64 // the file's size when it was listed
	Tail   journal.Tail
	Parser monitor.Parser
}

// updater reads what is new on several cores. They take turns at the database.
type updater struct {
	newCollector func(*conversation) collector
	progress     func(done, total int64)

	mu           sync.Mutex // guards the fields below
	store        *store
	archive      *monitor.Archive
	done, total  int64
	checkpointed time.Time
	fault        error // after which nothing more may be written
}

// unreadable is a harness's fault, which spares the other conversations.
type unreadable struct{ error }

func (c *catalog) update(s *store, archive *monitor.Archive, collect func(*conversation) collector, progress func(done, total int64)) error {
	u := &updater{newCollector: collect, progress: progress, store: s, archive: archive, checkpointed: time.Now()}
	var behind []*conversation
	for _, one := range c.all {
		if !one.hidden && one.isBehind() {
			behind = append(behind, one)
			u.total += one.stored.Size
		}
	}
	if len(behind) == 0 {
		return nil
	}
	// The largest first, so that the readers finish together.
	slices.SortFunc(behind, func(a, b *conversation) int { return cmp.Compare(b.stored.Size, a.stored.Size) })
	readers, ctx := errgroup.WithContext(s.ctx)
	readers.SetLimit(min(runtime.GOMAXPROCS(0), maxReaders))
	for _, one := range behind {
		readers.Go(func() error { return u.read(ctx, one) })
	}
	if err := readers.Wait(); err != nil {
		return cmp.Or(u.fault, err)
	}
	c.link(archive.Excluded)
	return s.checkpoint()
}

func (u *updater) withStore(job func(*store) error) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.fault == nil {
		u.fault = job(u.store)
	}
	return u.fault
}

func (u *updater) read(ctx context.Context, c *conversation) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	r := &reading{updater: u, conversation: c, collector: u.newCollector(c)}
	r.out = &monitor.Emitter{Want: r.collector.wants() | monitor.KindHeader, Handle: r.take}
	r.facts.ID, r.facts.Parent, r.facts.Cwd, r.facts.Title = c.id, c.parent, c.cwd, c.title
	r.out.Header(c.stored.Known)
	read := r.readFile
	if c.stored.Rows != nil {
		read = r.readRows
	}
	err := read(ctx)
	if fault, ok := errors.AsType[unreadable](err); ok && ctx.Err() == nil {
		return u.withStore(func(*store) error {
			u.archive.Warn(c.harness, fault.error)
			return nil
		})
	}
	return err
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
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in Agentik's reader: %v", fault)
		}
	}()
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
