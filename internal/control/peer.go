package control

import (
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"
)

// Peer is the process at the other end of a connection, as the kernel names it.
type Peer struct{ PID int }

// peerOf identifies the other end, and refuses another user.
func peerOf(conn *net.UnixConn) (Peer, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return Peer{}, err
	}
	var credentials *syscall.Ucred
	var optionErr error
	err = raw.Control(func(fd uintptr) {
		credentials, optionErr = syscall.GetsockoptUcred(int(fd), syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	})
	if err := errors.Join(err, optionErr); err != nil {
		return Peer{}, fmt.Errorf("identify the control socket's peer: %w", err)
	}
	if int(credentials.Uid) != os.Getuid() {
		return Peer{}, fmt.Errorf("the other end of the control socket is another user (uid %d)", credentials.Uid)
	}
	return Peer{PID: int(credentials.Pid)}, nil
}
