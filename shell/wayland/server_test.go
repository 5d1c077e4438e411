package wayland

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// server is the far end of a connection, played by the test.
type server struct {
	*net.UnixConn
	t     testing.TB
	files []*os.File // received so far
}

func connect(t testing.TB) (*Conn, *server) {
	t.Helper()
	dir, err := os.MkdirTemp("", "wl") // a test's own folder can be too long for a socket
	must(t, err)
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "socket")
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	must(t, err)
	defer listener.Close()
	conn, err := Dial(path)
	must(t, err)
	accepted, err := listener.AcceptUnix()
	must(t, err)
	must(t, accepted.SetDeadline(time.Now().Add(20*time.Second)))
	s := &server{UnixConn: accepted, t: t}
	t.Cleanup(func() {
		conn.Close()
		s.Close()
		closeAll(s.files)
	})
	return conn, s
}

// bind creates an object as if the server had offered it.
func bind(c *Conn, o Object, version uint32) {
	var registry Registry
	c.Display().GetRegistry(&registry)
	registry.Bind(1, o, version)
}

func message(id uint32, opcode uint16, args ...uint32) []byte {
	data := wire.AppendUint32(nil, id)
	data = wire.AppendUint32(data, uint32(headerSize+4*len(args))<<16|uint32(opcode))
	for _, a := range args {
		data = wire.AppendUint32(data, a)
	}
	return data
}

func words(s string) []uint32 {
	list := []uint32{uint32(len(s) + 1)}
	for padded := []byte(s + "\x00\x00\x00\x00"); len(padded) >= 4; padded = padded[4:] {
		list = append(list, wire.Uint32(padded))
	}
	return list
}

func (s *server) send(data []byte, files ...*os.File) {
	s.t.Helper()
	var rights []byte
	if len(files) > 0 {
		rights = unix.UnixRights(int(files[0].Fd()))
	}
	_, _, err := s.WriteMsgUnix(data, rights, nil)
	must(s.t, err)
}

// Read takes no more descriptors at once than libwayland does.
func (s *server) Read(p []byte) (int, error) {
	control := make([]byte, unix.CmsgSpace(4*maxFiles))
	n, controlSize, flags, _, err := s.ReadMsgUnix(p, control)
	if err != nil {
		return 0, err
	}
	if flags&unix.MSG_CTRUNC != 0 {
		return 0, unix.EOVERFLOW
	}
	messages, _ := unix.ParseSocketControlMessage(control[:controlSize])
	for i := range messages {
		fds, _ := unix.ParseUnixRights(&messages[i])
		for _, fd := range fds {
			s.files = append(s.files, os.NewFile(uintptr(fd), "passed"))
		}
	}
	return n, nil
}

func (s *server) request() (id uint32, opcode uint16, args []byte, err error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(s, header[:]); err != nil {
		return 0, 0, nil, err
	}
	word := wire.Uint32(header[4:])
	args = make([]byte, word>>16-headerSize)
	_, err = io.ReadFull(s, args)
	return wire.Uint32(header[:]), uint16(word), args, err
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
