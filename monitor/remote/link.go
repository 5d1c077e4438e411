package remote

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"agentik/internal/loginenv"
	"agentik/monitor"
)

const (
	firstRetry = time.Second
	lastRetry  = time.Minute
	// steadyAfter is how long a link must have held for its loss to start the back-off afresh.
	steadyAfter = 30 * time.Second
	// readEvery is the least time between two lists from one host. The newest wins.
	readEvery = 50 * time.Millisecond
	maxLine   = 16 << 20
)

// link is the connection to one host.
type link struct {
	host     string
	command  []string
	stop     context.CancelFunc
	answered chan struct{} // closed at the first report
	latest   report
}

// keepUp connects, and connects again ever more slowly, until ctx ends.
func (l *link) keepUp(ctx context.Context, env func() loginenv.Env, publish func(report)) {
	var last report
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		started := time.Now()
		err := l.follow(ctx, env(), func(next report) {
			last = next
			publish(last)
		})
		if ctx.Err() != nil {
			return
		}
		if last.failure == "" {
			last.failed = time.Now()
		}
		last.failure = monitor.OneLine(err.Error(), maxText)
		publish(last)
		if time.Since(started) > steadyAfter {
			wait = firstRetry
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// follow runs ssh once, and returns why it ended.
func (l *link) follow(ctx context.Context, env loginenv.Env, receive func(report)) error {
	args, err := sshArgs(l.host, l.command)
	if err != nil {
		return err
	}
	program, err := env.LookPath("ssh")
	if err != nil {
		return errors.New("ssh is not installed on this machine")
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	ssh := exec.CommandContext(ctx, program, args...)
	var complaint lastWords
	ssh.Env, ssh.Stderr, ssh.WaitDelay = env, &complaint, time.Second
	// With no terminal nothing can prompt, and a proxy command ends with the group.
	ssh.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	ssh.Cancel = func() error { return syscall.Kill(-ssh.Process.Pid, syscall.SIGKILL) }
	// The far end stops when this closes, even if we are killed.
	if _, err := ssh.StdinPipe(); err != nil {
		return err
	}
	output, err := ssh.StdoutPipe()
	if err != nil {
		return err
	}
	if err := ssh.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { output.Close() })()
	if err := l.read(output, hangUp, receive); err != nil {
		_ = ssh.Wait() // we hung up
		return err
	}
	_ = ssh.Wait() // its status is read below
	return explain(ssh.ProcessState.ExitCode(), complaint.line(), l.command)
}

// line is a session list, and the far user's home folder.
type line struct {
	document []byte
	home     string
}

// read passes on lists until the output ends. At a fault it hangs up.
func (l *link) read(output io.Reader, hangUp func(), receive func(report)) error {
	newest := make(chan line, 1)
	scanner := bufio.NewScanner(output)
	scanner.Buffer(nil, maxLine)
	go func() {
		defer close(newest)
		var home string
		for scanner.Scan() { // other lines are greetings from a shell's profile
			if _, named, found := bytes.Cut(scanner.Bytes(), []byte(homeMark)); found && home == "" && scanner.Bytes()[0] != '{' {
				home = string(named)
			} else if bytes.HasPrefix(scanner.Bytes(), []byte(`{"`)) {
				select {
				case <-newest:
				default:
				}
				newest <- line{slices.Clone(scanner.Bytes()), home}
			}
		}
	}()
	var fault error
	for next := range newest {
		if fault != nil {
			continue
		}
		var latest report
		if latest, fault = decode(l.host, next.document); fault != nil {
			hangUp()
			continue
		}
		latest.home, latest.received = next.home, time.Now()
		receive(latest)
		time.Sleep(readEvery)
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		hangUp()
		return fmt.Errorf("its session list is larger than the limit of %d MiB", maxLine>>20)
	}
	return fault
}

// lastWords keeps the end of what is written to it.
type lastWords struct{ kept []byte }

func (w *lastWords) Write(text []byte) (int, error) {
	w.kept = append(w.kept, text...)
	w.kept = w.kept[max(0, len(w.kept)-maxText):]
	return len(text), nil
}

func (w *lastWords) line() string {
	text := bytes.TrimSpace(w.kept)
	return string(text[bytes.LastIndexByte(text, '\n')+1:])
}
