package monitor

import "sync"

// maxChanges bounds an inbox. Past it, everything counts as changed.
const maxChanges = 4096

// changes is what has happened since a source last scanned.
type changes struct {
	files      map[string]bool // true where the name itself came or went
	exited     []int
	woken      bool
	everything bool
}

// inbox collects changes for one probe, from any goroutine, without ever blocking.
type inbox struct {
	signal chan struct{}

	mu      sync.Mutex
	pending changes
}

func newInbox() *inbox { return &inbox{signal: make(chan struct{}, 1)} }

func (in *inbox) post(note func(*changes)) {
	in.mu.Lock()
	note(&in.pending)
	in.mu.Unlock()
	select {
	case in.signal <- struct{}{}:
	default:
	}
}

func (in *inbox) fileChanged(path string, moved bool) {
	in.post(func(c *changes) {
		if c.files == nil {
			c.files = map[string]bool{}
		}
		if len(c.files) >= maxChanges {
			c.everything = true
			return
		}
		c.files[path] = c.files[path] || moved
	})
}

func (in *inbox) processExited(pid int) {
	in.post(func(c *changes) { c.exited = append(c.exited, pid) })
}

func (in *inbox) wake()              { in.post(func(c *changes) { c.woken = true }) }
func (in *inbox) everythingChanged() { in.post(func(c *changes) { c.everything = true }) }

func (in *inbox) take() changes {
	in.mu.Lock()
	defer in.mu.Unlock()
	taken := in.pending
	in.pending = changes{}
	return taken
}
