package chat

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"agentik/monitor"
)

const (
	maxLogSize = 256 << 10
	maxLogs    = 50
)

// runLog is the private, bounded log of one run. A log that cannot be written stops no chat.
type runLog struct {
	mu   sync.Mutex // guards the rest
	file *os.File
	size int
}

func openLog(dir string, harness monitor.Harness, program string) *runLog {
	dir = filepath.Join(dir, "logs")
	_ = os.MkdirAll(dir, 0o700)
	older, _ := os.ReadDir(dir) // sorted by name, and so by time
	for _, entry := range older[:max(0, len(older)+1-maxLogs)] {
		os.Remove(filepath.Join(dir, entry.Name()))
	}
	log := &runLog{}
	log.file, _ = os.CreateTemp(dir, time.Now().UTC().Format("20060102-150405-")+url.PathEscape(string(harness))+"-*.log")
	fmt.Fprintln(log, "start", program)
	return log
}

// Write starts the file again when it is full, since the end of a log says most.
func (l *runLog) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	kept := text[max(0, len(text)-maxLogSize):]
	if l.size+len(kept) > maxLogSize {
		_ = l.file.Truncate(0)
		l.size = 0
	}
	written, _ := l.file.WriteAt(kept, int64(l.size))
	l.size += written
	return len(text), nil
}

func (l *runLog) close() {
	if l != nil {
		l.file.Close()
	}
}
