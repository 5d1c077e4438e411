package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"agentik/internal/proc"
	"agentik/monitor"
)

func TestRemoteRowsTurnStaleWhenTheLinkDropsAndComeBack(t *testing.T) {
	d, far := NewDesk(t, bin), NewTerminal(t, bin)
	startSSH := d.ServeSSH(far)
	daemon := startSSH()
	agent := far.Agent(monitor.OMP, "build")
	far.Agent(monitor.Claude, "private")
	far.Configure("[[remote]]\nhost = \"-never-asked\"\n")
	d.Configure("excluded_projects = [\"~/src/private\"]\n[[remote]]\nhost = \"build1\"\n")

	check := func(snapshot monitor.Snapshot) {
		t.Helper()
		if all := snapshot.Sessions; len(all) != 1 || all[0].Host != "build1" || all[0].PID != 0 || len(snapshot.Warnings) > 0 {
			t.Fatalf("got %+v", snapshot)
		}
	}
	check(d.Sessions())
	app := d.Start()
	d.waitAgentIs(agent, monitor.Running)
	agent.Ask("Deploy?")
	d.waitAgentIs(agent, monitor.Blocked)
	check(d.Sessions())
	d.refuseFocus("it runs on build1", agent.ID)

	logins := proc.Descendants(proc.System{}, daemon.Process.Pid)
	daemon.Kill()
	for _, process := range logins {
		if strings.HasPrefix(process.Comm, "sshd") {
			_ = syscall.Kill(process.PID, syscall.SIGKILL)
		}
	}
	d.Wait("a stale row", func() bool { return d.Sessions().Sessions[0].Stale })
	if down := d.Sessions(); down.Sessions[0].State != monitor.Blocked || !strings.Contains(down.Warnings[0].Message, "link is down") {
		t.Fatalf("with the link down: %+v", down)
	}
	gone := func() bool {
		return !slices.ContainsFunc(logins, func(p proc.Process) bool { _, lives := proc.System{}.Process(p.PID); return lives })
	}
	d.Wait("the far watcher to end", gone)

	daemon = startSSH()
	d.Wait("the link to come back", func() bool { return !d.Sessions().Sessions[0].Stale })
	check(d.Sessions())
	logins = proc.Descendants(proc.System{}, daemon.Process.Pid)
	app.Kill()
	d.Wait("the link to end with Agentik", gone)
}

func TestAMissingOrIncompatibleAgentikIsNamed(t *testing.T) {
	d, far := NewDesk(t, bin), NewTerminal(t, bin)
	d.ServeSSH(far)()
	d.Check(os.Remove(filepath.Join(far.Stage.Home, ".local/bin/agentik")))
	far.Write("go/bin/newer", "#!/bin/sh\necho '{\"version\":2}'\nexec sleep 60\n")
	far.Write(`it's a \ "$(dir)"/agentik`, "#!/bin/sh\necho \"agentik: unknown flag: $2\" >&2\nexit 1\n")
	d.Configure(`
[[remote]]
host = "bare"
[[remote]]
host = "newer"
command = ["newer"]
[[remote]]
host = "older"
command = ["~/it's a \\ \"$(dir)\"/agentik"]
[[remote]]
host = "-oProxyCommand=touch made"
`)
	said := map[string]string{}
	for _, warning := range d.Sessions().Warnings {
		said[warning.Source] = warning.Message
	}
	for host, want := range map[string]string{
		"bare": "agentik is not installed there", "newer": "has version 2",
		"older": "incompatible: agentik: unknown flag: --watch", "-oProxyCommand=touch made": "is not a host",
	} {
		if !strings.Contains(said[host], want) {
			t.Errorf("%s: %q, want %q", host, said[host], want)
		}
	}
}
