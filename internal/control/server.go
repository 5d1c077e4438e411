package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

// ErrAlreadyRunning means that another Agentik holds the socket.
var ErrAlreadyRunning = errors.New("another Agentik is already running")

const (
	maxCallSize    = 4 << 20
	maxConnections = 2048
	// peerTimeout is how long a client may take to send its call or to take one reply.
	peerTimeout = 5 * time.Second
)

type handler func(ctx context.Context, peer Peer, args json.RawMessage, send func(json.RawMessage) error) error

// Server answers calls. Register every method before Serve.
type Server struct {
	listener *net.UnixListener
	lock     *os.File
	handlers map[string]handler
}

// Listen claims the socket in dir. The claim is a lock, so a socket left by a crash is no obstacle.
func Listen(dir string) (*Server, error) {
	if err := privateFolder(dir); err != nil {
		return nil, fmt.Errorf("make the control socket's folder (is XDG_RUNTIME_DIR set?): %w", err)
	}
	lock, err := os.OpenFile(filepath.Join(dir, "lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	listener, err := claim(lock, SocketPath(dir))
	if err != nil {
		lock.Close()
		return nil, err
	}
	return &Server{listener: listener, lock: lock, handlers: map[string]handler{}}, nil
}

func privateFolder(dir string) error {
	if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return fmt.Errorf("%s is not a folder of this user", dir)
	}
	return os.Chmod(dir, 0o700)
}

func claim(lock *os.File, socket string) (*net.UnixListener, error) {
	err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, ErrAlreadyRunning
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", lock.Name(), err)
	}
	if err := os.Remove(socket); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return net.ListenUnix("unix", &net.UnixAddr{Name: socket})
}

// Handle registers the server's side of a method. Each call has its own goroutine, and its ctx
// ends as soon as the client goes away.
func (m Method[Args, Reply]) Handle(s *Server, serve func(ctx context.Context, peer Peer, args Args, send func(Reply) error) error) {
	s.handlers[m.Name] = func(ctx context.Context, peer Peer, encoded json.RawMessage, send func(json.RawMessage) error) error {
		var args Args
		if err := json.Unmarshal(encoded, &args); err != nil {
			return fmt.Errorf("read the arguments of %s: %w", m.Name, err)
		}
		return serve(ctx, peer, args, func(reply Reply) error {
			encoded, err := json.Marshal(reply)
			if err != nil {
				return err
			}
			return send(encoded)
		})
	}
}

// Serve answers calls until ctx ends, and returns when the last one has.
func (s *Server) Serve(ctx context.Context) {
	defer context.AfterFunc(ctx, func() { s.listener.Close() })()
	var calls sync.WaitGroup
	defer calls.Wait()
	slots := make(chan struct{}, maxConnections)
	for {
		conn, err := s.listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of descriptors: calls that end will free some
			time.Sleep(100 * time.Millisecond)
			continue
		}
		select {
		case slots <- struct{}{}:
			calls.Go(func() {
				finish(conn, s.serve(ctx, conn))
				<-slots
			})
		default:
			finish(conn, fmt.Errorf("the limit of %d open calls is reached", maxConnections))
		}
	}
}

// Close gives the socket up.
func (s *Server) Close() {
	s.listener.Close()
	s.lock.Close()
}

func (s *Server) serve(ctx context.Context, conn *net.UnixConn) error {
	peer, err := peerOf(conn)
	if err != nil {
		return err
	}
	request, err := readCall(ctx, conn)
	if err != nil {
		return err
	}
	handle, known := s.handlers[request.Method]
	if request.Version != version || !known {
		return errors.New("the running Agentik is another version: restart it")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, conn) // returns when either end closes
		cancel()
	}()
	return handle(ctx, peer, request.Args, func(reply json.RawMessage) error { return write(conn, answer{Reply: reply}) })
}

func readCall(ctx context.Context, conn *net.UnixConn) (call, error) {
	defer context.AfterFunc(ctx, func() { _ = conn.CloseRead() })()
	_ = conn.SetReadDeadline(time.Now().Add(peerTimeout))
	limited := &io.LimitedReader{R: conn, N: maxCallSize}
	var request call
	switch err := json.NewDecoder(limited).Decode(&request); {
	case err != nil && limited.N == 0:
		return request, errors.New("the call is larger than the limit of 4 MiB")
	case errors.Is(err, os.ErrDeadlineExceeded):
		return request, fmt.Errorf("no call arrived within %v", peerTimeout)
	case err != nil:
		return request, fmt.Errorf("read the call: %w", err)
	}
	return request, conn.SetReadDeadline(time.Time{})
}

func finish(conn *net.UnixConn, err error) {
	last := answer{Done: true}
	if err != nil {
		last.Error = err.Error()
	}
	_ = write(conn, last) // the client may be gone
	conn.Close()
}

func write(conn *net.UnixConn, next answer) error {
	_ = conn.SetWriteDeadline(time.Now().Add(peerTimeout))
	return json.NewEncoder(conn).Encode(next)
}
