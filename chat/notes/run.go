package notes

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/adrg/xdg"

	"agentik/chat"
	"agentik/internal/filewatch"
	"agentik/internal/settings"
	"agentik/internal/wake"
	"agentik/monitor"
)

// Configure says where the daily journal goes, and when its day starts.
func (k *Keeper) Configure(chosen *settings.Settings) {
	journal := journalSettings{string(chosen.Notes.Folder), int(chosen.Usage.DayStarts)}
	excluded := monitor.Exclude(chosen.ExcludedProjects, xdg.Home)
	k.tell(func() { k.given, k.excluded = journal, excluded })
}

// Observe hands Run the sessions as they now are. It never waits, and the newest snapshot wins.
func (k *Keeper) Observe(snapshot monitor.Snapshot) { k.tell(func() { k.latest = &snapshot }) }

// Archive finishes a session's tasks.
func (k *Keeper) Archive(session monitor.Key) {
	k.tell(func() { k.archived = append(k.archived, session) })
}

func (k *Keeper) tell(change func()) {
	k.inbox.Lock()
	defer k.inbox.Unlock()
	change()
	wake.Send(k.wake)
}

func (k *Keeper) takeInbox() (archived []monitor.Key, excluded monitor.Exclusions) {
	k.inbox.Lock()
	defer k.inbox.Unlock()
	if k.given != k.settings {
		k.today = today{}
	}
	k.settings, archived, k.archived = k.given, k.archived, nil
	return archived, k.excluded
}

// Run keeps the notes until ctx ends, and reports the open tasks and any fault whenever those change.
// It watches the followed notes and no others.
func (k *Keeper) Run(ctx context.Context, history History, report func(map[monitor.Key]Task, error)) {
	var watches watchSet
	defer watches.set(ctx, nil, nil)
	alarm := time.NewTimer(time.Hour)
	alarm.Stop()
	var reported map[monitor.Key]Task
	var failed bool
	var earlier backlog
	traced := map[monitor.Key]bool{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-k.wake:
		case <-alarm.C:
		}
		k.inbox.Lock()
		latest := k.latest
		k.inbox.Unlock()
		if latest == nil {
			continue
		}
		snapshot := k.withMissing(ctx, k.withBacklog(ctx, *latest, history, &earlier), history, traced)
		err := k.Sync(snapshot, time.Now())
		if err == nil {
			earlier.sessions = nil
		}
		if tasks := k.Tasks(); err != nil || failed || !maps.Equal(tasks, reported) {
			reported, failed = tasks, err != nil
			report(tasks, err)
		}
		k.mutex.Lock()
		paths, next := slices.Sorted(maps.Keys(k.notes)), k.next
		k.mutex.Unlock()
		watches.set(ctx, paths, k.reread)
		if alarm.Stop(); !next.IsZero() {
			alarm.Reset(time.Until(next))
		}
	}
}

func (k *Keeper) reread() {
	k.mutex.Lock()
	clear(k.tasks)
	k.mutex.Unlock()
	k.tell(func() {})
}

// watchSet is one watch over a set of files that changes.
type watchSet struct {
	paths   []string
	stop    context.CancelFunc
	running sync.WaitGroup
}

func (w *watchSet) set(ctx context.Context, paths []string, changed func()) {
	if slices.Equal(paths, w.paths) {
		return
	}
	if w.stop != nil {
		w.stop()
		w.running.Wait()
	}
	if w.paths = paths; len(paths) > 0 {
		ctx, w.stop = context.WithCancel(ctx)
		// Without a watch, an unbinding is still noticed before the next write.
		w.running.Go(func() { _ = filewatch.Run(ctx, paths, changed) })
	}
}

// Named leaves out of a merged snapshot the chats whose sessions have no id yet, which no link could name.
func Named(chats chat.State, snapshot monitor.Snapshot) monitor.Snapshot {
	for _, held := range chats.Chats {
		if held.Key.ID == "" {
			unnamed := func(s monitor.Session) bool { return s.Key() == held.Row.Key() }
			snapshot.Sessions = slices.DeleteFunc(slices.Clone(snapshot.Sessions), unnamed)
		}
	}
	return snapshot
}
