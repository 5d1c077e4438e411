package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"syscall"
	"time"
)

var (
	// ErrNotRunning means that nothing listens on the socket.
	ErrNotRunning = errors.New("no Agentik is running")
	// ErrLost means that the connection ended before the call did.
	ErrLost = errors.New("lost the connection to the running Agentik")
)

// callTimeout keeps a key binding from piling up processes behind a frozen Agentik.
const callTimeout = 5 * time.Second

// Call makes a quick call on the socket in dir and returns its last reply.
func (m Method[Args, Reply]) Call(ctx context.Context, dir string, args Args) (Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, callTimeout, errors.New("the running Agentik does not answer"))
	defer cancel()
	var last Reply
	err := m.Stream(ctx, dir, args, func(reply Reply) error {
		last = reply
		return nil
	})
	return last, err
}

// Stream makes a call and passes each reply to receive, until the server ends it or ctx does.
func (m Method[Args, Reply]) Stream(ctx context.Context, dir string, args Args, receive func(Reply) error) error {
	encoded, err := json.Marshal(args)
	if err != nil {
		return err
	}
	conn, err := dial(dir)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	// A server that refuses the call stops reading it; its answer below says why.
	_ = json.NewEncoder(conn).Encode(call{Version: version, Method: m.Name, Args: encoded})
	for answers := json.NewDecoder(conn); ; {
		var next answer
		switch err := answers.Decode(&next); {
		case err != nil && ctx.Err() != nil:
			return context.Cause(ctx)
		case err != nil:
			return ErrLost
		case next.Error != "":
			return errors.New(next.Error)
		case next.Done:
			return nil
		}
		var reply Reply
		if err := json.Unmarshal(next.Reply, &reply); err != nil {
			return fmt.Errorf("read the reply to %s: %w", m.Name, err)
		}
		if err := receive(reply); err != nil {
			return err
		}
	}
}

func dial(dir string) (*net.UnixConn, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: SocketPath(dir)})
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		return nil, ErrNotRunning
	}
	if err != nil {
		return nil, err
	}
	if _, err := peerOf(conn); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}
