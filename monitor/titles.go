package monitor

import "sync"

// Sign is what a harness shows of its state in its terminal's title.
type Sign uint8

// What a title can show.
const (
	NoSign Sign = iota
	SignBusy
	SignAsking
	SignIdle
)

// titles holds what the caller knows of windows. A spinner changes a title many times a second,
// so a source is woken only when what it reads from the title changes.
type titles struct {
	mu      sync.Mutex
	byPID   map[int]string
	readers map[int]titleReader
}

type titleReader struct {
	read  func(title string) Sign
	inbox *inbox
}

func (t *titles) set(pid int, title string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if reader, ok := t.readers[pid]; ok && reader.read(title) != reader.read(t.byPID[pid]) {
		reader.inbox.wake()
	}
	if title == "" {
		delete(t.byPID, pid)
	} else {
		t.byPID[pid] = title
	}
}

// forget drops what is known of a process that has ended, since its pid may be used again.
func (t *titles) forget(pid int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byPID, pid)
	delete(t.readers, pid)
}

// Title returns what read makes of the title of the window or pane that shows a process.
func (p *Probe) Title(pid int, read func(title string) Sign) Sign {
	p.titles.mu.Lock()
	defer p.titles.mu.Unlock()
	if p.Watching() && pid != 0 {
		p.titles.readers[pid] = titleReader{read, p.inbox}
	}
	return read(p.titles.byPID[pid])
}
