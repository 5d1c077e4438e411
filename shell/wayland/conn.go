// Package wayland is a thin Wayland client: the wire protocol, and bindings
// generated from the protocols' XML.
//
// The caller owns each object's memory. It sets the On… handlers and passes
// the object to the request that creates it, so a frame need not allocate.
// Requests are queued and return nothing; the first failure ends the
// connection and comes back from [Conn.Dispatch]. A request to an object that
// does not exist, or whose version lacks it, is dropped, which is all that an
// optional protocol needs.
//
// A file passed to a request stays the caller's. A file passed to a handler is
// the handler's to close.
//
// One goroutine at a time may use a connection. Only [Conn.Wake] is safe from others.
package wayland

//go:generate go run agentik/internal/waylandgen $WAYLAND_XML .

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// ErrClosed means that the other end hung up.
var ErrClosed = errors.New("the compositor closed the connection")

// ProtocolError is the compositor's last word to a client that broke a rule.
type ProtocolError struct {
	Interface string
	Code      uint32
	Message   string
}

func (e *ProtocolError) Error() string {
	return fmt.Sprintf("protocol error %d on %s: %s", e.Code, e.Interface, e.Message)
}

// roundtripLimit is how long a compositor may stay silent before it counts as hung.
const roundtripLimit = 30 * time.Second

// Conn is a connection to a compositor.
type Conn struct {
	socket  *socket
	display Display
	objects objects
	out     encoder
	in      decoder
	err     error
}

// SocketPath returns the socket that the environment names.
func SocketPath() (string, error) {
	name, dir := os.Getenv("WAYLAND_DISPLAY"), os.Getenv("XDG_RUNTIME_DIR")
	switch {
	case name == "":
		return "", errors.New("WAYLAND_DISPLAY is not set")
	case filepath.IsAbs(name):
		return name, nil
	case dir == "":
		return "", fmt.Errorf("WAYLAND_DISPLAY is %q, but XDG_RUNTIME_DIR is not set", name)
	}
	return filepath.Join(dir, name), nil
}

// Dial connects to the compositor that listens at path.
func Dial(path string) (*Conn, error) {
	s, err := dialSocket(path)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", path, err)
	}
	c := &Conn{socket: s, objects: newObjects()}
	c.out.conn, c.in.conn = c, c
	c.create(&c.display, 1)
	c.display.OnDeleteID = c.objects.release
	c.display.OnError = func(culprit Object, code uint32, message string) {
		name := "a destroyed object"
		if culprit != nil {
			name = culprit.Interface()
		}
		c.fail(&ProtocolError{Interface: name, Code: code, Message: message})
	}
	return c, nil
}

// Display returns the object from which all others descend.
func (c *Conn) Display() *Display { return &c.display }

// Flush sends as many queued requests as the socket takes without blocking.
// Dispatch sends the rest.
func (c *Conn) Flush() {
	if c.err != nil {
		return
	}
	// After a hang-up the reason may still be there to read.
	if err := c.out.flush(c.socket); err != nil && !errors.Is(err, ErrClosed) {
		c.fail(err)
	}
}

// Dispatch flushes, waits, and runs the handlers of the events that came. It
// also returns at the deadline, unless that is zero, and after Wake.
// Handlers must not call it.
func (c *Conn) Dispatch(deadline time.Time) error {
	if c.Flush(); c.err != nil {
		return c.err
	}
	n, files, err := c.socket.receive(c.in.space(), deadline, c.out.pending())
	c.in.received(n, files)
	if err != nil {
		c.fail(err)
	}
	c.in.dispatch()
	return c.err
}

// Roundtrip dispatches until the compositor has handled every request so far.
func (c *Conn) Roundtrip() error {
	var sync Callback
	c.display.Sync(&sync)
	deadline := time.Now().Add(roundtripLimit)
	for sync.Exists() && c.Dispatch(deadline) == nil {
		if sync.Exists() && time.Now().After(deadline) {
			c.fail(fmt.Errorf("the compositor did not answer in %v", roundtripLimit))
		}
	}
	return c.err
}

// Wake makes the current or next Dispatch return. It never blocks.
func (c *Conn) Wake() { c.socket.wake() }

// Close hangs up, which destroys every object.
func (c *Conn) Close() {
	c.fail(os.ErrClosed)
	c.out.discard()
	c.in.discard()
	c.socket.close()
}

func (c *Conn) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}
