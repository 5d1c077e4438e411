package focus_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"agentik/compositor"
	"agentik/compositor/focus"
)

const title = `term, "quoted" é`

// serve answers each connection's one request. An empty answer is never sent, and never hung up on.
func serve(t *testing.T, socket string, greets bool, answer func(request string) string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(socket), 0o700); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			request, length := make([]byte, 1024), 0
			if !greets {
				length, _ = conn.Read(request)
			}
			if reply := answer(string(request[:length])); reply == "" {
				_, _ = io.Copy(io.Discard, conn)
			} else {
				_, _ = io.WriteString(conn, reply)
			}
			conn.Close()
		}
	}()
}

func detect(env map[string]string) compositor.Compositor {
	return focus.Detect(func(name string) string { return env[name] })
}

func shortFolder(t *testing.T) string {
	folder, err := os.MkdirTemp("", "ipc") // for the sake of socket paths
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(folder) })
	return folder
}

// fakeNiri has windows 1 and 2, of processes 101 and 102, in the shapes of Niri's own IPC types.
func fakeNiri(t *testing.T) compositor.Compositor {
	socket := filepath.Join(shortFolder(t), "niri.sock")
	var focused atomic.Int64
	focused.Store(2)
	window := func(id int64) string {
		return fmt.Sprintf(`{"id":%d,"title":%q,"app_id":"foot","pid":%d,"is_focused":%t,"layout":{}}`, id, title, 100+id, focused.Load() == id)
	}
	serve(t, socket, false, func(request string) string {
		windows := `[` + window(1) + `,` + window(2) + `]`
		var id int64
		switch _, err := fmt.Sscanf(request, `{"Action":{"FocusWindow":{"id":%d}}}`+"\n", &id); {
		case err == nil:
			if id <= 2 {
				focused.Store(id)
			}
			return `{"Ok":"Handled"}` + "\n"
		case request == "\"Windows\"\n":
			return `{"Ok":{"Windows":` + windows + "}}\n"
		case request == "\"FocusedOutput\"\n":
			return `{"Ok":{"FocusedOutput":{"name":"DP-1","logical":null}}}` + "\n"
		case request == "\"EventStream\"\n":
			return `{"Ok":"Handled"}` + "\n" + `{"WindowsChanged":{"windows":` + windows + "}}\n" +
				`{"FromTheFuture":{}}` + "\n" + `{"WindowOpenedOrChanged":{"window":` + window(1) + "}}\n"
		}
		return `{"Err":"error parsing request"}` + "\n"
	})
	return detect(map[string]string{"NIRI_SOCKET": socket})
}

// fakeHyprland has windows 0xa1 and 0xa2, and answers as 0.55 does under a configuration language.
func fakeHyprland(t *testing.T, focusSyntax, otherSyntax string) compositor.Compositor {
	runtime := shortFolder(t)
	var focused atomic.Int64
	focused.Store(2)
	window := func(id int64) string {
		return fmt.Sprintf("{\n\"address\": \"0xa%d\", \"mapped\": true, \"title\": %q, \"pid\": %d}", id, title, 100+id)
	}
	serve(t, filepath.Join(runtime, "hypr/sig/.socket.sock"), false, func(request string) string {
		var id int64
		switch _, err := fmt.Sscanf(request, focusSyntax, &id); {
		case err == nil && id > 2:
			return "No such window found"
		case err == nil:
			focused.Store(id)
			return "ok"
		case strings.Contains(request, "exit"):
			t.Errorf("Hyprland was sent %q", request)
		case strings.HasPrefix(request, "/dispatch "):
			return otherSyntax
		case request == "j/clients":
			return "[" + window(1) + "," + window(2) + `,{"address": "0xff", "mapped": false, "pid": -1}]`
		case request == "j/activewindow":
			return window(focused.Load())
		case request == "j/monitors":
			return `[{"name": "eDP-1", "focused": false},{"name": "DP-1", "focused": true}]`
		}
		return "unknown request"
	})
	serve(t, filepath.Join(runtime, "hypr/sig/.socket2.sock"), true, func(string) string {
		return "windowtitle>>a1\nwindowtitlev2>>a1," + title + "\nactivewindowv2>>a1\n"
	})
	return detect(map[string]string{"XDG_RUNTIME_DIR": runtime, "HYPRLAND_INSTANCE_SIGNATURE": "sig"})
}

func TestNiriAndHyprlandListFocusAndReconnect(t *testing.T) {
	for name, test := range map[string]struct {
		compositor.Compositor
		prefix compositor.WindowID
	}{
		"niri":     {fakeNiri(t), ""},
		"hyprlang": {fakeHyprland(t, "/dispatch focuswindow address:0xa%d", "Invalid dispatcher"), "0xa"},
		"lua":      {fakeHyprland(t, `/dispatch hl.dsp.focus({ window = "address:0xa%d" })`, "error: [string"), "0xa"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first := test.prefix + "1"
			if err := compositor.Focus(t.Context(), test, first); err != nil {
				t.Fatal(err)
			}
			want := []compositor.Window{{ID: first, PID: 101, Title: title, Focused: true}, {ID: test.prefix + "2", PID: 102, Title: title}}
			if got, err := test.Windows(t.Context()); !slices.Equal(got, want) {
				t.Errorf("windows: %+v, %v", got, err)
			}
			if got, err := test.FocusedOutput(t.Context()); got != "DP-1" {
				t.Errorf("output: %q, %v", got, err)
			}
			for _, bad := range []compositor.WindowID{test.prefix + "9", first + `" }) os.exit() --`, ""} {
				if compositor.Focus(t.Context(), test, bad) == nil {
					t.Errorf("focusing %q succeeded", bad)
				}
			}

			// Each stream ends after one new title, so a second shows that Follow subscribed again.
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			titles := 0
			compositor.Follow(ctx, test, func(event compositor.Event) {
				if event == (compositor.Event{}) {
					return
				}
				if event != (compositor.Event{Retitled: first, Title: title}) {
					t.Errorf("event: %+v", event)
				}
				if titles++; titles == 2 {
					stop()
				}
			})
		})
	}
}

func TestAFrozenCompositorIsAnError(t *testing.T) {
	t.Parallel()
	socket := filepath.Join(shortFolder(t), "sway.sock")
	serve(t, socket, false, func(string) string { return "" })
	if _, err := detect(map[string]string{"SWAYSOCK": socket}).Windows(t.Context()); err == nil || !strings.Contains(err.Error(), "timeout") {
		t.Errorf("got %v", err)
	}
}

func TestTheCurrentDesktopWinsOverAnInheritedSocket(t *testing.T) {
	folder := shortFolder(t)
	env := map[string]string{"NIRI_SOCKET": folder, "SWAYSOCK": folder, "XDG_CURRENT_DESKTOP": "sway:wlroots"}
	if got := fmt.Sprintf("%T", detect(env)); got != "sway.Compositor" {
		t.Errorf("got %s", got)
	}
	if got := detect(map[string]string{"SWAYSOCK": folder + "/gone"}); got != nil {
		t.Errorf("a stale variable gives %v", got)
	}
}
