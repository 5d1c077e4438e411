package proc

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// OnExit implements Table with a pidfd, which costs nothing while the process lives.
func (System) OnExit(p Process, exited func()) (stop func(), err error) {
	fd, err := unix.PidfdOpen(p.PID, unix.PIDFD_NONBLOCK)
	if errors.Is(err, unix.ESRCH) {
		go exited()
		return func() {}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("watch process %d: %w", p.PID, err)
	}
	pidfd := os.NewFile(uintptr(fd), "pidfd")
	conn, err := pidfd.SyscallConn()
	if err != nil {
		pidfd.Close()
		return nil, fmt.Errorf("watch process %d: %w", p.PID, err)
	}
	now, alive := read(p.PID)
	reused := !alive || now.Ticks != p.Ticks
	go func() {
		if reused || conn.Read(readable) == nil {
			exited()
		}
	}()
	return func() { pidfd.Close() }, nil
}

func readable(fd uintptr) bool {
	for {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		if !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}
