package wayland

import (
	"errors"
	"os"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// socket moves bytes and descriptors with as few wake-ups as Go allows. It
// differs from net.UnixConn in two ways, which together more than halve them:
//
//   - Reads and writes never block, so they are raw system calls. Ordinary ones
//     wake the runtime's monitor thread.
//   - The runtime's poller watches an epoll set that holds the socket, not the
//     socket itself, for which it would also wake whenever a write has drained.
type socket struct {
	fd       int
	epollFD  int
	epoll    *os.File
	poller   syscall.RawConn
	writable bool // whether the set also watches for room to write

	// The receive in progress. It lives here so that it does not allocate.
	attempt func(uintptr) bool
	header  unix.Msghdr
	vector  unix.Iovec
	control []byte
	count   int
	errno   syscall.Errno

	mu       sync.Mutex // guards what follows
	woken    bool
	deadline time.Time // as last given to epoll
}

var longAgo = time.Unix(1, 0)

// kernelMaxFiles is SCM_MAX_FD, the most descriptors that one read can bring.
const kernelMaxFiles = 253

func dialSocket(path string) (*socket, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	s := &socket{fd: fd, control: make([]byte, unix.CmsgSpace(4*kernelMaxFiles))}
	s.attempt = s.tryReceive
	if err = unix.Connect(fd, &unix.SockaddrUnix{Name: path}); err == nil {
		err = s.startPolling()
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *socket) startPolling() (err error) {
	if s.epollFD, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC); err != nil {
		return err
	}
	err = unix.SetNonblock(s.epollFD, true) // which makes NewFile hand it to the poller
	s.epoll = os.NewFile(uintptr(s.epollFD), "wayland")
	if err != nil {
		return err
	}
	if s.poller, err = s.epoll.SyscallConn(); err != nil {
		return err
	}
	return unix.EpollCtl(s.epollFD, unix.EPOLL_CTL_ADD, s.fd, &unix.EpollEvent{Events: unix.EPOLLIN})
}

// send writes what fits. It returns 0 and no error if nothing does.
func (s *socket) send(data []byte, fds []int) (n int, err error) {
	if len(fds) > 0 {
		n, err = unix.SendmsgN(s.fd, data, unix.UnixRights(fds...), nil, unix.MSG_NOSIGNAL)
	} else {
		count, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, uintptr(s.fd),
			uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), unix.MSG_NOSIGNAL, 0, 0)
		if n = int(count); errno != 0 {
			err = errno
		}
	}
	switch {
	case err == nil:
		return n, nil
	case errors.Is(err, unix.EAGAIN):
		return 0, nil
	case errors.Is(err, unix.EPIPE), errors.Is(err, unix.ECONNRESET):
		return 0, ErrClosed
	}
	return 0, os.NewSyscallError("send", err)
}

// receive waits for data. It returns none at the deadline, after wake, and,
// if untilWritable is set, once there is room to send.
func (s *socket) receive(into []byte, deadline time.Time, untilWritable bool) (int, []*os.File, error) {
	if err := s.watchWritable(untilWritable); err != nil {
		return 0, nil, err
	}
	s.vector.Base = &into[0]
	s.vector.SetLen(len(into))
	s.arm(deadline)
	if err := s.poller.Read(s.attempt); errors.Is(err, os.ErrDeadlineExceeded) {
		s.mu.Lock()
		s.woken = false
		s.mu.Unlock()
		s.tryReceive(0) // a stream of wake-ups must not starve the socket
	} else if err != nil {
		return 0, nil, err
	}
	switch {
	case s.errno == unix.EAGAIN:
		return 0, nil, nil
	case s.errno == unix.ECONNRESET, s.errno == 0 && s.count == 0:
		return 0, nil, ErrClosed
	case s.errno != 0:
		return 0, nil, os.NewSyscallError("recvmsg", s.errno)
	}
	files, err := s.receivedFiles()
	return s.count, files, err
}

// tryReceive reads once, and reports whether the wait is over.
func (s *socket) tryReceive(uintptr) bool {
	s.header = unix.Msghdr{Iov: &s.vector, Iovlen: 1, Control: &s.control[0]}
	s.header.SetControllen(len(s.control))
	n, _, errno := unix.RawSyscall(unix.SYS_RECVMSG, uintptr(s.fd), uintptr(unsafe.Pointer(&s.header)), unix.MSG_CMSG_CLOEXEC)
	s.count, s.errno = int(n), errno
	return errno != unix.EAGAIN || s.writable && s.hasRoom()
}

func (s *socket) hasRoom() bool {
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(s.fd), Events: unix.POLLOUT}}, 0)
	return n > 0 || err != nil
}

func (s *socket) receivedFiles() ([]*os.File, error) {
	messages, err := unix.ParseSocketControlMessage(s.control[:s.header.Controllen])
	if err != nil {
		return nil, err
	}
	var files []*os.File
	for i := range messages {
		fds, err := unix.ParseUnixRights(&messages[i])
		if err != nil {
			return files, err
		}
		for _, fd := range fds {
			files = append(files, os.NewFile(uintptr(fd), "compositor's file"))
		}
	}
	if s.header.Flags&unix.MSG_CTRUNC != 0 {
		return files, os.NewSyscallError("recvmsg", unix.EMFILE)
	}
	return files, nil
}

func (s *socket) watchWritable(watch bool) error {
	if watch == s.writable {
		return nil
	}
	s.writable = watch
	event := unix.EpollEvent{Events: unix.EPOLLIN}
	if watch {
		event.Events |= unix.EPOLLOUT
	}
	return os.NewSyscallError("epoll_ctl", unix.EpollCtl(s.epollFD, unix.EPOLL_CTL_MOD, s.fd, &event))
}

// arm sets the deadline of the next wait, unless a wake-up is pending.
func (s *socket) arm(deadline time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.woken {
		s.setDeadline(deadline)
	}
}

func (s *socket) wake() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.woken = true
	s.setDeadline(longAgo)
}

func (s *socket) setDeadline(deadline time.Time) {
	if !deadline.Equal(s.deadline) {
		s.deadline = deadline
		_ = s.epoll.SetReadDeadline(deadline) // fails only once closed, which the wait reports
	}
}

func (s *socket) close() {
	if s.fd >= 0 {
		s.epoll.Close()
		unix.Close(s.fd)
		s.fd = -1
	}
}
