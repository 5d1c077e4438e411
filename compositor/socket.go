package compositor

import (
	"bufio"
	"context"
	"io"
	"net"
	"time"
)

const (
	// CallTimeout bounds every call, so that a frozen compositor or terminal holds nothing up.
	CallTimeout = 2 * time.Second
	// MaxMessage bounds a reply or an event. A thousand windows take about 1 MiB.
	MaxMessage = 32 << 20
)

// Stream connects to a socket, writes a request in one piece and lets read take what comes, until ctx ends.
func Stream(ctx context.Context, socket string, request []byte, read func(io.Reader) error) error {
	dialer := net.Dialer{Timeout: CallTimeout}
	conn, err := dialer.DialContext(ctx, "unix", socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	if len(request) > 0 {
		if _, err := conn.Write(request); err != nil {
			return err
		}
	}
	return read(conn)
}

// Call is Stream for one reply, within CallTimeout and MaxMessage.
func Call(ctx context.Context, socket string, request []byte, read func(io.Reader) ([]byte, error)) (reply []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	err = Stream(ctx, socket, request, func(conn io.Reader) error {
		reply, err = read(io.LimitReader(conn, MaxMessage))
		return err
	})
	return reply, err
}

// Lines scans lines of up to MaxMessage.
func Lines(conn io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, MaxMessage)
	return lines
}
