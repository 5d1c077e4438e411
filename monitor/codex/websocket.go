package codex

import (
	"context"
	"io"
	"net"
	"net/url"
	"sync"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
)

// webSocket is a client on a Unix socket. This library needs no HTTP client, which would add
// over 2 MiB to the pill's resident memory.
type webSocket struct {
	net.Conn
	frames  wsutil.Reader
	writing sync.Mutex // keeps a pong out of the middle of a message
}

func dialWebSocket(ctx context.Context, path string) (*webSocket, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	deadline, _ := ctx.Deadline()
	_ = conn.SetDeadline(deadline)
	early, _, err := ws.Dialer{}.Upgrade(conn, &url.URL{Host: "localhost", Path: "/"})
	if err != nil {
		conn.Close()
		return nil, err
	}
	_ = conn.SetDeadline(time.Time{})
	s := &webSocket{Conn: conn, frames: wsutil.Reader{Source: conn, State: ws.StateClientSide, MaxFrameSize: maxFrame}}
	if early != nil {
		s.frames.Source = early
	}
	s.frames.OnIntermediate = s.control
	return s, nil
}

func (s *webSocket) control(header ws.Header, payload io.Reader) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.SetWriteDeadline(time.Now().Add(callTimeout))
	return wsutil.ControlFrameHandler(s.Conn, ws.StateClientSide)(header, payload)
}

// receive returns the next message. One that reaches maxFrame is an error.
func (s *webSocket) receive() ([]byte, error) {
	for {
		header, err := s.frames.NextFrame()
		if err != nil {
			return nil, err
		}
		if !header.OpCode.IsControl() {
			message, err := io.ReadAll(io.LimitReader(&s.frames, maxFrame))
			if err == nil && len(message) == maxFrame {
				err = wsutil.ErrFrameTooLarge
			}
			return message, err
		}
		if err := s.control(header, &s.frames); err != nil {
			return nil, err
		}
	}
}

func (s *webSocket) send(ctx context.Context, message []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	deadline, _ := ctx.Deadline()
	_ = s.SetWriteDeadline(deadline)
	return wsutil.WriteClientText(s.Conn, message)
}
