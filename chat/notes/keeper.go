package notes

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"sync"
	"time"

	"agentik/monitor"
)

const (
	// forgetAfter is how long a note with nothing open is still followed, in case a task is pasted back.
	forgetAfter = 48 * time.Hour
	// forgetDelay must pass in this process too, so that a clock that is wrong for a while loses nothing.
	forgetDelay = time.Hour
	retryIn     = 30 * time.Second
)

// Task is an open task that a session is bound to.
type Task struct {
	Note  string
	Title string
}

// Keeper keeps notes up to date with their sessions. Its methods are safe for concurrent use.
type Keeper struct {
	store store
	wake  chan struct{}

	inbox    sync.Mutex // guards its group, so that their senders never wait for a note
	latest   *monitor.Snapshot
	given    journalSettings
	archived []monitor.Key
	excluded monitor.Exclusions

	mutex    sync.Mutex // guards the rest, and is held while notes are written
	settings journalSettings
	loaded   bool
	damaged  error
	notes    map[string]*followed
	tasks    map[string]map[monitor.Key]Task // by note
	today    today
	next     time.Time // when something changes with no news
}

// NewKeeper returns a keeper that remembers in dir which notes it follows. It reads nothing until it is used.
func NewKeeper(dir string) *Keeper {
	return &Keeper{
		store: store{dir}, wake: make(chan struct{}, 1),
		notes: map[string]*followed{}, tasks: map[string]map[monitor.Key]Task{},
	}
}

func (k *Keeper) load() {
	if k.loaded {
		return
	}
	var stored []*followed
	stored, k.damaged = k.store.list()
	for _, note := range stored {
		k.notes[note.Path] = note
	}
	k.loaded = true
}

func (k *Keeper) follow(path string, now time.Time) *followed {
	k.load()
	if k.notes[path] == nil {
		k.notes[path] = &followed{Path: path, Entries: map[string]*entry{}}
	}
	k.notes[path].Needed = now
	return k.notes[path]
}

func (k *Keeper) wakeBy(moment time.Time) {
	if k.next.IsZero() || moment.Before(k.next) {
		k.next = moment
	}
}

// edit changes a note. What is known of our lines is saved first, so that a crash cannot orphan one.
func (k *Keeper) edit(target *followed, change func(*note) error) error {
	unlock, err := k.store.lock(target)
	if err != nil {
		return err
	}
	defer unlock()
	inode, err := rewrite(target.Path, func(n *note) error {
		if err := change(n); err != nil || len(n.replaced)+len(n.added) == 0 {
			return err
		}
		return k.store.save(target)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", target.Path, err)
	}
	if inode == target.Inode {
		return nil
	}
	target.Inode = inode
	return k.store.save(target)
}

// Sync brings every followed note up to a snapshot, and returns when that is done.
func (k *Keeper) Sync(snapshot monitor.Snapshot, now time.Time) error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.load()
	archived, excluded := k.takeInbox()
	k.next = time.Time{}
	problems := k.logSessions(snapshot, excluded, now)
	for _, target := range k.notes {
		for i := range snapshot.Sessions {
			k.observe(target, &snapshot.Sessions[i], now)
		}
		for _, session := range archived {
			if found := target.Entries[Address(session)]; found != nil {
				found.Status = Done
			}
		}
		problems = errors.Join(problems, k.update(target, now), k.forgetIfOutlived(target, now))
	}
	if problems != nil {
		k.wakeBy(now.Add(retryIn))
	}
	return errors.Join(k.damaged, problems)
}

func (k *Keeper) observe(target *followed, session *monitor.Session, now time.Time) {
	found := target.Entries[Address(session.Key())]
	switch {
	case found == nil || session.Host != "" || session.Stale:
	case !found.Journal:
		found.observe(session, time.Time{}, now)
	case target == k.today.note || k.today.note == nil && !target.Needed.Before(k.today.start):
		found.observe(session, k.today.start, now)
	case session.Archived:
		found.Status = Done
	case found.Status == Doing: // it goes on in today's note
		found.Status = ToReview
	}
}

// update reads a note if it has changed, or if a record has, and writes the records that have.
// One whose link or note is missing waits for it: a task may be on the clipboard, or an editor halfway through saving.
func (k *Keeper) update(target *followed, now time.Time) error {
	_, read := k.tasks[target.Path]
	changed := k.changedRecords(target, read, now)
	if read && len(changed) == 0 {
		return nil
	}
	var bindings map[monitor.Key]bound
	err := k.edit(target, func(n *note) error {
		bindings = n.bindings()
		k.noteTasks(target, n, bindings)
		for session, wanted := range changed {
			if at, isBound := bindings[session]; isBound {
				n.write(at, target.Entries[Address(session)], wanted, now)
			}
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		bindings, k.tasks[target.Path] = nil, map[monitor.Key]Task{}
		k.followMoved(target, now)
	} else if err != nil {
		return err
	}
	for session, wanted := range changed {
		known := target.Entries[Address(session)]
		if known.Status == Done {
			delete(k.tasks[target.Path], session)
		}
		if _, isBound := bindings[session]; isBound {
			known.Applied, known.missed = wanted.hash(), 0
		} else {
			known.missed = wanted.hash()
		}
	}
	wasOpen := target.Open
	if target.Open = len(k.tasks[target.Path]) > 0; target.Open || wasOpen {
		target.Needed = now
	}
	if len(changed) == 0 && target.Open == wasOpen {
		return nil
	}
	return k.store.save(target)
}

func (k *Keeper) forgetIfOutlived(target *followed, now time.Time) error {
	switch {
	case target.Open || now.Sub(target.Needed) <= forgetAfter:
		target.overdue = time.Time{}
	case target.overdue.IsZero():
		target.overdue = now
	case now.Sub(target.overdue) >= forgetDelay:
		delete(k.notes, target.Path)
		delete(k.tasks, target.Path)
		return k.store.forget(target)
	}
	return nil
}

func (k *Keeper) changedRecords(target *followed, read bool, now time.Time) map[monitor.Key]record {
	changed := map[monitor.Key]record{}
	for address, known := range target.Entries {
		session, _ := ParseAddress(address)
		wanted := known.record(session, now)
		certain := !known.seen.IsZero() || known.Journal || known.Status == Done
		if sum := wanted.hash(); certain && sum != known.Applied && (!read || sum != known.missed) {
			changed[session] = wanted
		}
		if pause := known.lastActivity().Add(pauseAfter); known.Journal && pause.After(now) {
			k.wakeBy(pause)
		}
	}
	return changed
}

// noteTasks records a note's open tasks. A link that was moved here from another followed note brings its history.
func (k *Keeper) noteTasks(target *followed, n *note, bindings map[monitor.Key]bound) {
	open := map[monitor.Key]Task{}
	for session, at := range bindings {
		address := Address(session)
		if target.Entries[address] == nil {
			k.adopt(target, address)
		}
		if subject, known := taskOf(&n.lines[at.task]), target.Entries[address]; known != nil && !known.Journal && !subject.finished() {
			open[session] = Task{Note: target.Path, Title: strings.Clone(subject.title())}
		}
	}
	k.tasks[target.Path] = open
}

// Tasks returns the open task of each bound session.
func (k *Keeper) Tasks() map[monitor.Key]Task {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	all := map[monitor.Key]Task{}
	for _, tasks := range k.tasks {
		maps.Copy(all, tasks)
	}
	return all
}
