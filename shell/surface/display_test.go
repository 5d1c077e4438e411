package surface

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentik/shell/wayland"
)

// serveGlobals plays a compositor that lists its globals, answers syncs and does nothing else.
func serveGlobals(t *testing.T, globals ...string) {
	t.Helper()
	dir, err := os.MkdirTemp("", "wl") // a test's own folder can be too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	t.Setenv("XDG_RUNTIME_DIR", dir)
	t.Setenv("WAYLAND_DISPLAY", "scripted")
	listener, err := net.Listen("unix", filepath.Join(dir, "scripted"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			answer(conn, globals)
		}
	}()
}

func answer(conn io.ReadWriter, globals []string) {
	order := binary.NativeEndian
	word := func(v int) []byte { return order.AppendUint32(nil, uint32(v)) }
	send := func(id []byte, args ...[]byte) {
		body := slices.Concat(args...)
		_, _ = conn.Write(slices.Concat(id, word((8+len(body))<<16), body))
	}
	for {
		var header struct{ ID, SizeAndOpcode uint32 }
		if binary.Read(conn, order, &header) != nil {
			return
		}
		args := make([]byte, header.SizeAndOpcode>>16-8)
		if _, err := io.ReadFull(conn, args); err != nil || header.ID != 1 {
			continue
		}
		if isSync := uint16(header.SizeAndOpcode) == 0; isSync {
			send(args, word(0))
			continue
		}
		for i, name := range globals {
			send(args, word(i+1), word(len(name)+1), []byte(name), make([]byte, 4-len(name)%4), word(4))
		}
	}
}

func TestNoDisplay(t *testing.T) {
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	for _, name := range []string{"", "wayland-9", "/nowhere/wayland-9"} {
		t.Setenv("WAYLAND_DISPLAY", name)
		if _, err := Connect(); !errors.Is(err, ErrNoDisplay) || !strings.Contains(err.Error(), "WAYLAND_DISPLAY") {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestMissingGlobalsAreNamed(t *testing.T) {
	serveGlobals(t, "wl_compositor", "wl_subcompositor", "wl_shm", "xdg_wm_base")
	if _, err := Connect(); !errors.Is(err, ErrNoLayerShell) {
		t.Errorf("got %v", err)
	}
	serveGlobals(t, "wl_compositor", "wl_subcompositor", "zwlr_layer_shell_v1")
	if _, err := Connect(); err == nil || !strings.Contains(err.Error(), "wl_shm") {
		t.Errorf("got %v", err)
	}
}

func TestOptionalGlobalsAreOptional(t *testing.T) {
	serveGlobals(t, "wl_compositor", "wl_subcompositor", "wl_shm", "zwlr_layer_shell_v1")
	d, err := Connect()
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	var closed, warning error
	d.OnWarning = func(err error) { warning = err }
	d.Open(Config{Modal: true, OnClosed: func(err error) { closed = err }}, &tile{})
	d.Copy("text")
	d.step()
	if !errors.Is(closed, ErrNoOutput) || warning == nil {
		t.Errorf("closed with %v, warned of %v", closed, warning)
	}
}

func TestLostCompositor(t *testing.T) {
	d := newDesk(t)
	d.openField()
	d.Kill()
	if err := receive(t, d.ended); !errors.Is(err, ErrLost) {
		t.Errorf("got %v", err)
	}
}

func TestAProtocolErrorIsNotALostCompositor(t *testing.T) {
	d := newDesk(t)
	s := d.open(Config{Placement: corner(200, 100)}, &tile{})
	d.display.Post(func() { s.content.SetBufferScale(-1) })
	var protocol *wayland.ProtocolError
	if err := receive(t, d.ended); !errors.As(err, &protocol) || protocol.Interface != "wl_surface" || errors.Is(err, ErrLost) {
		t.Errorf("got %v", err)
	}
}
