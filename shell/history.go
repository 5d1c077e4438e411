package shell

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"agentik/monitor"
	"agentik/shell/state"
)

// keepDelay is how long after an agent's work its calls are stored. Harnesses delete journals only after days.
const keepDelay = 10 * time.Minute

// The niceness of a child whose answer the user waits for, and of one that nobody does.
const politely, lastOfAll = 10, 19

// bookkeeping is what the app knows of the usage store, which it never opens itself.
type bookkeeping struct {
	latest time.Time // the last activity that a run has been planned for
	timer  *time.Timer
}

// keepUsage plans one run after agents have worked, so that totals outlive their journals. Quiet plans none.
func (a *app) keepUsage(snapshot monitor.Snapshot) {
	books := &a.bookkeeping
	worked := false
	for i := range snapshot.Sessions {
		if session := &snapshot.Sessions[i]; session.Host == "" && session.LastActivity.After(books.latest) {
			books.latest, worked = session.LastActivity, true
		}
	}
	if !worked || books.timer != nil || !a.model.Loaded() {
		return
	}
	books.timer = a.after(keepDelay, func() {
		books.timer = nil
		a.spawn(func(ctx context.Context) {
			if _, err := RunSelf(ctx, nil, lastOfAll, "usage", "--keep"); err != nil {
				a.post(ctx, func() { a.log(err) })
			}
		})
	})
}

func (a *app) inquire(inquiry state.Inquire) {
	a.spawn(func(ctx context.Context) {
		document, err := RunSelf(ctx, nil, politely, inquiry.Arguments...)
		a.post(ctx, func() {
			inquiry.Answer(document, err)
			a.redrawPanels()
		})
	})
}

// RunSelf runs a subcommand of this very program, even if an upgrade has replaced its file. A nil env is our own.
func RunSelf(ctx context.Context, env []string, niceness int, arguments ...string) ([]byte, error) {
	var printed, said bytes.Buffer
	child := exec.CommandContext(ctx, "/proc/self/exe", arguments...)
	child.Args[0], child.Env, child.Stdout, child.Stderr = "agentik", env, &printed, &said
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	child.Cancel = func() error { return child.Process.Signal(syscall.SIGTERM) }
	child.WaitDelay = time.Second
	if err := child.Start(); err != nil {
		return nil, err
	}
	// The group, because a process id would name only one of its threads.
	_ = syscall.Setpriority(syscall.PRIO_PGRP, child.Process.Pid, niceness) // it may have ended already
	err := child.Wait()
	if reason := strings.TrimSpace(strings.ReplaceAll(said.String(), "agentik: ", "")); err != nil && reason != "" {
		err = errors.New(reason)
	}
	return printed.Bytes(), err
}
