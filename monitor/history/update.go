package history

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"agentik/monitor"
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
