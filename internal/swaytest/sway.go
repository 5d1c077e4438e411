// Package swaytest runs a private headless sway for end-to-end tests and
// benchmarks, and drives it as a user would. Nothing in it reaches the
// desktop, home folder or environment of whoever runs it.
package swaytest

import (
	"bytes"
	"fmt"
	"image/color"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// The first output, as it starts.
const (
	Output = "HEADLESS-1"
	Width  = 1280
	Height = 800
)

// Background is the colour of the bare desktop.
var Background = color.RGBA{R: 0xd8, G: 0xde, B: 0xe9, A: 0xff}

// nobody runs everything when the caller is root, which sway refuses to be.
const nobody = 65534

// Sway is a running compositor. Its methods fail the test rather than return errors.
type Sway struct {
	Home       string // a scratch home folder
	RuntimeDir string // XDG_RUNTIME_DIR
	Socket     string // the Wayland socket's path

	t       T
	root    string
	process *exec.Cmd
	devices *devices
}

// Start runs sway, with any extra lines of configuration, until the test ends.
// When it returns, the desktop is painted and the seat has a pointer and a keyboard.
func Start(t T, config ...string) *Sway {
	t.Helper()
	Need(t, "sway", "swaymsg", "swaybg", "grim")
	root, err := os.MkdirTemp("", "sway") // short, for the sake of socket paths
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(root) })
	s := &Sway{t: t, root: root, Home: filepath.Join(root, "home"), RuntimeDir: filepath.Join(root, "run")}
	s.Socket = filepath.Join(s.RuntimeDir, "wayland-1")
	for _, dir := range []string{s.Home, s.RuntimeDir} {
		check(t, os.Mkdir(dir, 0o700))
	}
	lines := append([]string{
		"xwayland disable",
		fmt.Sprintf("output * mode %dx%d@60Hz bg #%02x%02x%02x solid_color", Width, Height, Background.R, Background.G, Background.B),
	}, config...)
	configPath := filepath.Join(root, "sway.conf")
	check(t, os.WriteFile(configPath, []byte(strings.Join(lines, "\n")+"\n"), 0o600))

	s.process = s.Command("sway", "--config", configPath)
	s.process.Env = append(s.baseEnv(), "WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1")
	log, err := os.Create(filepath.Join(root, "sway.log"))
	check(t, err)
	defer log.Close()
	s.process.Stderr = log
	s.Spawn(s.process)
	if !poll(func() bool { return s.Command("swaymsg", "-t", "get_version").Run() == nil }) {
		said, _ := os.ReadFile(log.Name())
		t.Fatalf("sway did not start:\n%s", said)
	}
	s.devices = connectDevices(t, s.Socket)
	s.WaitPixel(Width/4, Height*3/4, Background) // clear of bars and the cursor
	return s
}

func (s *Sway) baseEnv() []string {
	return []string{
		"PATH=/usr/local/bin:/usr/bin:/bin",
		"LANG=C.UTF-8",
		"SHELL=/bin/sh",
		"HOME=" + s.Home,
		"XDG_RUNTIME_DIR=" + s.RuntimeDir,
		"XDG_CONFIG_HOME=" + filepath.Join(s.Home, ".config"),
		"XDG_CACHE_HOME=" + filepath.Join(s.Home, ".cache"),
		"XDG_DATA_HOME=" + filepath.Join(s.Home, ".local/share"),
		"XDG_STATE_HOME=" + filepath.Join(s.Home, ".local/state"),
		"SWAYSOCK=" + filepath.Join(s.RuntimeDir, "sway.sock"),
		"DBUS_SESSION_BUS_ADDRESS=disabled:",
		"DBUS_SYSTEM_BUS_ADDRESS=disabled:",
	}
}

// Env returns the whole environment of a program in the session.
func (s *Sway) Env() []string {
	return append(s.baseEnv(), "WAYLAND_DISPLAY="+filepath.Base(s.Socket))
}

// Command prepares a program to run in the session, as its user. Whatever the
// caller has written to the scratch folders becomes that user's.
func (s *Sway) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Dir = s.Env(), s.Home
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		_ = filepath.WalkDir(s.root, func(path string, _ fs.DirEntry, _ error) error {
			_ = os.Lchown(path, nobody, nobody) // running programs may remove files meanwhile
			return nil
		})
	}
	return cmd
}

// Run runs a program to its end and returns its standard output.
func (s *Sway) Run(name string, args ...string) string {
	s.t.Helper()
	cmd := s.Command(name, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

// Spawn starts a command made by Command, and ends it and its children with the test.
func (s *Sway) Spawn(cmd *exec.Cmd) {
	s.t.Helper()
	check(s.t, cmd.Start())
	s.t.Cleanup(func() { kill(cmd) })
}

func kill(cmd *exec.Cmd) {
	// Once the process has been waited for, its id may be someone else's.
	if cmd.Process.Signal(syscall.Signal(0)) == nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_, _ = cmd.Process.Wait()
	}
}

// Msg runs swaymsg and returns its reply.
func (s *Sway) Msg(args ...string) string {
	s.t.Helper()
	return s.Run("swaymsg", args...)
}

// Kill ends the compositor as a crash would.
func (s *Sway) Kill() { kill(s.process) }
