package proc

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// start runs cat under another name, in dir, until the test ends.
func start(t *testing.T, name, dir string, held ...*os.File) *exec.Cmd {
	t.Helper()
	cat, err := exec.LookPath("cat")
	must(t, err)
	program := filepath.Join(t.TempDir(), name)
	must(t, os.Symlink(cat, program))
	command := &exec.Cmd{Path: program, Args: []string{"cat", "-"}, Dir: dir, ExtraFiles: held}
	_, err = command.StdinPipe()
	must(t, err)
	must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	return command
}

func TestSystemDescribesARealProcess(t *testing.T) {
	dir, table := t.TempDir(), System{Root: os.Getpid()}
	held, err := os.Create(filepath.Join(dir, "journal"))
	must(t, err)
	defer held.Close()
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer listener.Close()
	socket, err := listener.File()
	must(t, err)
	defer socket.Close()
	before := time.Now()
	pid := start(t, "a) Z (b", dir, held, socket).Process.Pid

	p, alive := table.Process(pid)
	if !alive || p.Comm != "a) Z (b" || p.Parent != os.Getpid() {
		t.Fatalf("process is %+v, alive %v", p, alive)
	}
	if !p.AliveAt(time.Now()) || p.AliveAt(before.Add(-time.Second)) {
		t.Errorf("started at %v, want about %v", p.Started, before)
	}
	if all := table.All(); len(all) != 1 || all[0].PID != pid {
		t.Errorf("descendants are %+v", all)
	}
	if table.Cwd(pid) != dir || !slices.Contains(table.OpenFiles(pid), held.Name()) {
		t.Errorf("in %s with %v open", table.Cwd(pid), table.OpenFiles(pid))
	}
	if ports := table.Ports(pid); !slices.Equal(ports, []int{listener.Addr().(*net.TCPAddr).Port}) {
		t.Errorf("listens on %v, want %v", ports, listener.Addr())
	}
	if _, seen := table.Process(os.Getpid()); seen {
		t.Error("a process outside the root is seen")
	}
}

func TestAZombieHasExited(t *testing.T) {
	command, table := start(t, "agent", ""), System{}
	p, _ := table.Process(command.Process.Pid)
	exited := make(chan struct{})
	stop, err := table.OnExit(p, func() { close(exited) })
	must(t, err)
	defer stop()
	must(t, command.Process.Kill())
	<-exited
	if _, alive := table.Process(p.PID); alive {
		t.Error("it is still listed before it is reaped")
	}
}

func TestAReusedPidHasExited(t *testing.T) {
	p, _ := System{}.Process(start(t, "agent", "").Process.Pid)
	p.Ticks--
	exited := make(chan struct{})
	stop, err := System{}.OnExit(p, func() { close(exited) })
	must(t, err)
	defer stop()
	<-exited
}

type withArgs struct {
	System
	args []string
}

func (w withArgs) Args(int) []string { return w.args }

func TestRunsKnowsScriptsFromTheirArguments(t *testing.T) {
	for _, c := range []struct {
		comm string
		args []string
		want bool
	}{
		{"gemini", nil, true},
		{"MainThread", []string{"node", "--max-old-space-size=9", "/bin/gemini", "--acp"}, true},
		{"node", []string{"node", "/lib/gemini.js"}, true},
		{"node", []string{"node", "server.js", "gemini"}, false},
		{"vim", []string{"vim", "gemini"}, false},
		{"node", nil, false},
	} {
		if got := Runs(withArgs{args: c.args}, Process{Comm: c.comm}, "gemini"); got != c.want {
			t.Errorf("%s %v: %v", c.comm, c.args, got)
		}
	}
}

func FuzzParseStat(f *testing.F) {
	f.Add([]byte("7 (a) b) S 1 7 7 0 -1 4194560 1 0 0 0 0 0 0 0 20 0 1 0 4242 1 1"))
	f.Fuzz(func(t *testing.T, stat []byte) {
		if p, ok := parseStat(stat); ok && len(p.Comm) >= len(stat) {
			t.Errorf("name %q from %q", p.Comm, stat)
		}
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
