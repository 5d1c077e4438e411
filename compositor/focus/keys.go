package focus

import (
	"os"

	"golang.org/x/sys/unix"
)

// keyWatcher tells that a process has read from its terminal. It never learns what was read.
// fsnotify does not offer that event.
type keyWatcher struct {
	pressed chan struct{}
	fd      int
	file    *os.File // nil until the first watch
}

func newKeyWatcher() *keyWatcher { return &keyWatcher{pressed: make(chan struct{}, 1)} }

// watchOnce does its best: without it, a pane is read at the next focus change or record.
func (k *keyWatcher) watchOnce(tty string) {
	if k.file == nil {
		fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
		if err != nil {
			return
		}
		k.fd, k.file = fd, os.NewFile(uintptr(fd), "inotify")
		go k.read()
	}
	_, _ = unix.InotifyAddWatch(k.fd, tty, unix.IN_ACCESS|unix.IN_ONESHOT)
}

func (k *keyWatcher) read() {
	events := make([]byte, 1024)
	for {
		if _, err := k.file.Read(events); err != nil {
			return
		}
		select {
		case k.pressed <- struct{}{}:
		default:
		}
	}
}

func (k *keyWatcher) close() {
	if k.file != nil {
		k.file.Close()
	}
}
