package codex

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

const (
	// callTimeout bounds each exchange, since a scan waits for it.
	callTimeout = time.Second
	maxFrame    = 4 << 20
)

// threadStatus is what the daemon says of a thread.
type threadStatus struct {
	kind  string // idle, active, systemError or notLoaded
	flags []string
}

func readStatus(status gjson.Result) threadStatus {
	read := threadStatus{kind: status.Get("type").String()}
	for _, flag := range status.Get("activeFlags").Array() {
		read.flags = append(read.flags, flag.String())
	}
	return read
}

func (s threadStatus) active() bool         { return s.kind == "active" }
func (s threadStatus) has(flag string) bool { return s.active() && slices.Contains(s.flags, flag) }

// loadedThread is all that is asked about a thread.
type loadedThread struct {
	status    threadStatus
	ephemeral bool
	port      int // on which its terminal listens, or zero
}

// daemon is a connection to Codex's shared daemon. It sends only initialize, thread/read and
// mcpServerStatus/list, subscribes to no thread, and answers no request.
type daemon struct {
	conn    *webSocket
	replies chan gjson.Result
	closed  chan struct{}
	calls   int

	mu      sync.Mutex // guards threads and changes
	threads map[string]loadedThread
	changes int
}

type clientInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type parameters struct {
	ClientInfo clientInfo `json:"clientInfo,omitzero"`
	ThreadID   string     `json:"threadId,omitempty"`
	ServerName string     `json:"serverName,omitempty"`
}

type request struct {
	ID     int        `json:"id,omitempty"`
	Method string     `json:"method"`
	Params parameters `json:"params,omitzero"`
}

// dialDaemon connects, and calls changed whenever a thread does or the connection ends.
func dialDaemon(ctx context.Context, socket string, changed func()) (*daemon, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	// The link's own path may be too long for a socket address.
	socket, err := filepath.EvalSymlinks(socket)
	if err != nil {
		return nil, err
	}
	conn, err := dialWebSocket(ctx, socket)
	if err != nil {
		return nil, err
	}
	d := &daemon{conn: conn, replies: make(chan gjson.Result, 1), closed: make(chan struct{}), threads: map[string]loadedThread{}}
	go d.listen(changed)

	// The daemon puts clientInfo into the User-Agent of its model requests, so it holds the name alone.
	if _, err = d.call(ctx, "initialize", parameters{ClientInfo: clientInfo{Name: "agentik"}}); err == nil {
		err = d.send(ctx, request{Method: "initialized"})
	}
	if err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

func (d *daemon) close() {
	_ = d.conn.Close() // the other end may have closed it already
	<-d.closed
}

func (d *daemon) connected() bool {
	select {
	case <-d.closed:
		return false
	default:
		return true
	}
}

func (d *daemon) listen(changed func()) {
	defer changed()
	defer close(d.closed)
	for {
		frame, err := d.conn.receive()
		if err != nil {
			return
		}
		message := gjson.ParseBytes(frame)
		switch message.Get("method").Str {
		case "":
			select {
			case d.replies <- message:
			default: // nobody asked
			}
		case "thread/status/changed", "thread/closed":
			d.forget(message.Get("params.threadId").Str)
			changed()
		case "thread/started":
			d.forget(message.Get("params.thread.id").Str)
			changed()
		}
	}
}

func (d *daemon) forget(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.threads, id)
	d.changes++
}

func (d *daemon) send(ctx context.Context, message request) error {
	frame, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return d.conn.send(ctx, frame)
}

var errRefused = errors.New("the daemon refused the call")

func (d *daemon) call(ctx context.Context, method string, params parameters) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	d.calls++
	if err := d.send(ctx, request{d.calls, method, params}); err != nil {
		return gjson.Result{}, err
	}
	select {
	case reply := <-d.replies:
		if reply.Get("id").Int() != int64(d.calls) {
			return gjson.Result{}, fmt.Errorf("%s: the daemon answered another call", method)
		}
		if reply.Get("error").Exists() {
			return gjson.Result{}, fmt.Errorf("%s: %w", method, errRefused)
		}
		return reply.Get("result"), nil
	case <-d.closed:
		return gjson.Result{}, net.ErrClosed
	case <-ctx.Done():
		return gjson.Result{}, fmt.Errorf("%s: %w", method, ctx.Err())
	}
}

// thread returns what the daemon says of a thread, and asks again only after it has announced a change.
// A call that it refuses leaves that part unknown.
func (d *daemon) thread(ctx context.Context, id string) (loadedThread, error) {
	d.mu.Lock()
	thread, known := d.threads[id]
	changes := d.changes
	d.mu.Unlock()
	if known {
		return thread, nil
	}
	read, err := d.call(ctx, "thread/read", parameters{ThreadID: id})
	if err != nil && !errors.Is(err, errRefused) {
		return thread, err
	}
	thread.status, thread.ephemeral = readStatus(read.Get("thread.status")), read.Get("thread.ephemeral").Bool()
	servers, err := d.call(ctx, "mcpServerStatus/list", parameters{ThreadID: id, ServerName: "codex_tui"})
	if err != nil && !errors.Is(err, errRefused) {
		return thread, err
	}
	if origin, err := url.Parse(servers.Get(`data.#(name=="codex_tui").httpOrigin`).Str); err == nil {
		thread.port, _ = strconv.Atoi(origin.Port())
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if changes == d.changes {
		d.threads[id] = thread
	}
	return thread, nil
}
