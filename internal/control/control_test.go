package control

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	echo = Method[string, string]{"echo"}
	hang = Method[None, int]{"hang"}
)

func start(t *testing.T, dir string) (clientGone chan struct{}) {
	t.Helper()
	server, err := Listen(dir)
	if err != nil {
		t.Fatal(err)
	}
	clientGone = make(chan struct{})
	echo.Handle(server, func(_ context.Context, _ Peer, text string, send func(string) error) error {
		if text == "" {
			return errors.New("nothing to echo")
		}
		return send(text)
	})
	hang.Handle(server, func(ctx context.Context, peer Peer, _ None, send func(int) error) error {
		defer close(clientGone)
		err := send(peer.PID)
		<-ctx.Done()
		return err
	})
	done := make(chan struct{})
	go func() {
		server.Serve(t.Context())
		server.Close()
		close(done)
	}()
	t.Cleanup(func() { <-done })
	return clientGone
}

func TestCallsCarryRepliesAndErrors(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a")
	if _, err := echo.Call(t.Context(), dir, "x"); !errors.Is(err, ErrNotRunning) {
		t.Fatalf("with no server: %v", err)
	}
	start(t, dir)
	if info, _ := os.Stat(dir); info.Mode().Perm() != 0o700 {
		t.Errorf("folder mode %v", info.Mode())
	}
	if reply, err := echo.Call(t.Context(), dir, "a\nb"); reply != "a\nb" || err != nil {
		t.Errorf("echo: %q, %v", reply, err)
	}
	for text, want := range map[string]string{"": "nothing to echo", strings.Repeat("x", maxCallSize): "limit of 4 MiB"} {
		if _, err := echo.Call(t.Context(), dir, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Quit.Call(t.Context(), dir, None{}); err == nil || !strings.Contains(err.Error(), "another version") {
		t.Errorf("unknown method: %v", err)
	}
}

func TestHandlerLearnsWhoCallsAndWhenTheyLeave(t *testing.T) {
	dir := t.TempDir()
	clientGone := start(t, dir)
	leave := errors.New("leave")
	err := hang.Stream(t.Context(), dir, None{}, func(pid int) error {
		if pid != os.Getpid() {
			t.Errorf("peer pid %d", pid)
		}
		return leave
	})
	if !errors.Is(err, leave) {
		t.Fatal(err)
	}
	<-clientGone
}

func TestOneServerAtATimeButAStaleSocketIsNoObstacle(t *testing.T) {
	dir := t.TempDir()
	crashed, err := Listen(dir)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Listen(dir); !errors.Is(err, ErrAlreadyRunning) {
		t.Fatalf("second server: %v", err)
	}
	crashed.listener.SetUnlinkOnClose(false)
	crashed.Close()
	if _, err := echo.Call(t.Context(), dir, "x"); !errors.Is(err, ErrNotRunning) {
		t.Fatalf("stale socket: %v", err)
	}
	start(t, dir)
	if _, err := echo.Call(t.Context(), dir, "x"); err != nil {
		t.Fatal(err)
	}
}
