package monitortest

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"
)

// CodexDaemon answers on a Codex home's control socket as Codex's daemon does.
type CodexDaemon struct {
	mu       sync.Mutex
	threads  map[string]codexThread
	clients  []*websocket.Conn
	received []string
}

type codexThread struct{ status, origin string }

// ServeCodexDaemon starts a daemon that ends with the test.
func ServeCodexDaemon(t testing.TB, codexHome string) *CodexDaemon {
	t.Helper()
	// A test's own folder may be too long for a socket address.
	dir, err := os.MkdirTemp("", "daemon")
	must(t, err)
	listener, err := net.Listen("unix", filepath.Join(dir, "socket"))
	must(t, err)
	link := filepath.Join(codexHome, "app-server-control", "app-server-control.sock")
	must(t, os.MkdirAll(filepath.Dir(link), 0o700))
	must(t, os.Symlink(listener.Addr().String(), link))

	d := &CodexDaemon{threads: map[string]codexThread{}}
	server := &http.Server{Handler: http.HandlerFunc(d.serve)}
	go func() { _ = server.Serve(listener) }() // it returns when closed
	t.Cleanup(func() {
		server.Close()
		d.HangUp()
		os.RemoveAll(dir)
	})
	return d
}

// Set gives a thread its status, as JSON, and its terminal's address, and tells every client.
func (d *CodexDaemon) Set(id, status, origin string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.threads[id] = codexThread{status, origin}
	for _, client := range d.clients {
		notice := fmt.Sprintf(`{"method":"thread/status/changed","params":{"threadId":%q,"status":%s}}`, id, status)
		_ = client.Write(context.Background(), websocket.MessageText, []byte(notice)) // it may have left
	}
}

// HangUp drops every client.
func (d *CodexDaemon) HangUp() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, client := range d.clients {
		_ = client.CloseNow() // it may have left
	}
	d.clients = nil
}

// Received returns every message that clients have sent.
func (d *CodexDaemon) Received() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.received)
}

func (d *CodexDaemon) serve(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	d.mu.Lock()
	d.clients = append(d.clients, conn)
	d.mu.Unlock()
	for {
		_, frame, err := conn.Read(context.Background())
		if err != nil {
			return
		}
		if reply := d.answer(gjson.ParseBytes(frame)); reply != "" && conn.Write(context.Background(), websocket.MessageText, []byte(reply)) != nil {
			return
		}
	}
}

func (d *CodexDaemon) answer(request gjson.Result) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.received = append(d.received, request.Raw)
	thread, known := d.threads[request.Get("params.threadId").Str]
	var result string
	switch method := request.Get("method").Str; {
	case !request.Get("id").Exists():
		return ""
	case method == "initialize":
		result = "{}"
	case method == "thread/read" && known:
		result = `{"thread":{"status":` + thread.status + `}}`
	case method == "mcpServerStatus/list" && known:
		origin, _ := json.Marshal(thread.origin) // strings always encode
		result = `{"data":[{"name":"codex_tui","httpOrigin":` + string(origin) + `}]}`
	default:
		return `{"id":` + request.Get("id").Raw + `,"error":{"code":-32600,"message":"refused"}}`
	}
	return `{"id":` + request.Get("id").Raw + `,"result":` + result + `}`
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
