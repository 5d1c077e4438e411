package terminal

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"agentik/compositor"
)

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// programOf can be run even after an upgrade has replaced the file.
func programOf(pid int) string { return procPath(pid, "exe") }

// run runs a terminal's or a multiplexer's client, and returns what it printed.
func run(ctx context.Context, name, program string, env []string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, compositor.CallTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Args[0] = name
	cmd.Env = append(os.Environ(), env...)
	cmd.WaitDelay = 100 * time.Millisecond // a frozen tmux server holds the client's pipes
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if ctx.Err() != nil {
		return "", fmt.Errorf("%s does not answer", name)
	}
	if err != nil {
		return "", fmt.Errorf("ask %s: %w: %.200s", name, err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(output), nil
}

// socketsOf lists the inodes of a process's sockets.
func socketsOf(pid int) (inodes []uint32) {
	descriptors, _ := os.ReadDir(procPath(pid, "fd"))
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(procPath(pid, "fd/"+descriptor.Name()))
		var inode uint32
		if _, err := fmt.Sscanf(target, "socket:[%d]", &inode); err == nil {
			inodes = append(inodes, inode)
		}
	}
	return inodes
}

// listeningSockets lists the Unix addresses on which a process listens. An abstract one starts with "@".
func listeningSockets(pid int) (addresses []string) {
	const flags, inode, listening = 3, 6, "00010000"
	held := socketsOf(pid)
	table, _ := os.ReadFile(procPath(pid, "net/unix"))
	for row := range strings.Lines(string(table)) {
		if !strings.Contains(row, listening) {
			continue
		}
		columns := strings.Fields(row)
		if len(columns) <= inode+1 || columns[flags] != listening {
			continue
		}
		if number, _ := strconv.ParseUint(columns[inode], 10, 32); !slices.Contains(held, uint32(number)) {
			continue
		}
		_, address, _ := strings.Cut(strings.TrimSuffix(row, "\n"), " "+columns[inode]+" ")
		if !strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "@") {
			address = procPath(pid, "cwd/"+address)
		}
		addresses = append(addresses, address)
	}
	return addresses
}

// The messages of sock_diag(7) that ask for a Unix socket's peer, and give it.
type (
	peerRequest struct {
		Header              unix.NlMsghdr
		Family, Protocol    uint8
		_                   uint16
		States, Inode, Show uint32
		Cookie              uint64
	}
	peerReply struct {
		Header    unix.NlMsghdr
		_         [16]byte // unix_diag_msg
		Attribute unix.NlAttr
		Peer      uint32
	}
)

// peersOf lists the inodes at the far ends of a process's Unix sockets.
func peersOf(pid int) (peers []uint32) {
	const showPeer, peerAttribute = 4, 2
	diag, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil
	}
	defer unix.Close(diag)
	for _, inode := range socketsOf(pid) {
		request := peerRequest{Family: unix.AF_UNIX, States: ^uint32(0), Inode: inode, Show: showPeer, Cookie: ^uint64(0)}
		request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
		encoded, _ := binary.Append(nil, binary.NativeEndian, request) // its size is fixed
		if _, err := unix.Write(diag, encoded); err != nil {
			return nil
		}
		received := make([]byte, 512)
		var reply peerReply
		length, _ := unix.Read(diag, received)
		_, err := binary.Decode(received[:max(length, 0)], binary.NativeEndian, &reply)
		if err == nil && reply.Header.Type == unix.SOCK_DIAG_BY_FAMILY && reply.Attribute.Type == peerAttribute {
			peers = append(peers, reply.Peer)
		}
	}
	return peers
}
