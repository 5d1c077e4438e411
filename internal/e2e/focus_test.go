package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"agentik/compositor"
	"agentik/internal/demo"
	"agentik/internal/swaytest"
	"agentik/monitor"
)

func (d *Desk) wantFocus(window compositor.WindowID) {
	d.t.Helper()
	if focused := compositor.Focused(d.Windows()); focused != window {
		d.t.Fatalf("window %s has the focus, want %s", focused, window)
	}
}

// jumpTo runs a focus command that must reach the exact pane.
func (d *Desk) jumpTo(window compositor.WindowID, args ...string) {
	d.t.Helper()
	if said, err := d.Agentik(append([]string{"focus"}, args...)...).CombinedOutput(); err != nil || len(said) > 0 {
		d.t.Fatalf("focus %v: %v: %s", args, err, said)
	}
	d.wantFocus(window)
}

// refuseFocus runs a focus command that must fail for a reason, and leave the focus alone.
func (d *Desk) refuseFocus(reason string, args ...string) {
	d.t.Helper()
	before := compositor.Focused(d.Windows())
	cmd := d.Agentik(append([]string{"focus"}, args...)...)
	if said, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), reason) {
		d.t.Fatalf("focus %v: %v: %q, want %q", args, cmd.ProcessState, said, reason)
	}
	d.wantFocus(before)
}

func (d *Desk) waitAgentIs(agent *demo.Agent, state monitor.State) {
	d.t.Helper()
	d.Wait(fmt.Sprint(agent.Project, " to be ", state), func() bool {
		session, _ := d.Sessions().Find(agent.ID)
		return session.State == state
	})
}

func (d *Desk) setTitle(agent *demo.Agent, title string) {
	d.Check(os.WriteFile(fmt.Sprintf("/proc/%d/fd/1", agent.PID), []byte("\x1b]2;"+title+"\a"), 0))
}

func TestEachOfSeveralAgentsInOneFolderGetsItsOwnPane(t *testing.T) {
	d := NewDesk(t, bin)
	direct, directWindow := d.AgentInFoot(monitor.Claude, "shop")
	tmux := d.Tmux()
	left := tmux.Agent(monitor.OMP, "shop", "new-session", "-d", "-s", "work")
	right := tmux.Agent(monitor.Claude, "shop", "split-window", "-t", "work")
	behind := tmux.Agent(monitor.Claude, "shop", "new-window", "-t", "work")
	elsewhere := tmux.Agent(monitor.Claude, "shop", "new-session", "-d", "-s", `it's "other"`)
	d.refuseFocus("detached: no window", left.ID)
	tmuxWindow := tmux.Attach("work")

	everyJump := func() {
		for _, agent := range []*demo.Agent{left, behind, right} {
			d.jumpTo(directWindow, direct.ID[:8])
			d.jumpTo(tmuxWindow, agent.ID)
			if shown := tmux.Shown(); shown != agent.PID {
				t.Fatalf("tmux shows process %d, want %d", shown, agent.PID)
			}
			tmux.Do("resize-pane", "-Z", "-t", "work")
		}
		tmux.Do("set-option", "-t", "work", "destroy-unattached", "on")
		d.refuseFocus("detached", "--switch", elsewhere.ID)
		tmux.Do("set-option", "-t", "work", "destroy-unattached", "off")
		d.refuseFocus("--switch", elsewhere.ID)
		if tmux.Shown() != right.PID {
			t.Fatal("a refused jump moved the tmux client")
		}
		if d.jumpTo(tmuxWindow, "--switch", elsewhere.ID); tmux.Shown() != elsewhere.PID {
			t.Fatal("--switch did not switch")
		}
		d.jumpTo(tmuxWindow, "--switch", left.ID)
	}
	everyJump()
	d.Start()
	everyJump()
	if windows := d.Windows(); len(windows) != 2 {
		t.Errorf("there are now %d windows", len(windows))
	}
}

func TestFocusSaysWhyItCannot(t *testing.T) {
	swaytest.Need(t, "foot")
	d := NewDesk(t, bin)
	socket := filepath.Join(d.Stage.Home, "foot.sock")
	d.Background(d.Program("foot", "--server="+socket))
	d.Wait("foot's server", func() bool { _, err := os.Stat(socket); return err == nil })
	var first compositor.WindowID
	shared := d.AgentIn(monitor.Claude, "shop", func(script string) { first = d.Window("footclient", "-s", socket, script) })
	windowless, ended := d.Agent(monitor.Claude, "shop"), d.Agent(monitor.Claude, "shop")
	d.Start()
	d.waitAgentIs(ended, monitor.Running)
	ended.Kill()
	d.waitAgentIs(ended, monitor.Failed)

	d.jumpTo(first, shared.ID)
	d.Window("footclient", "-s", socket, "cat")
	d.refuseFocus("ambiguous: one foot process", shared.ID)
	d.refuseFocus("detached", windowless.ID)
	d.refuseFocus("exited", ended.ID)
	d.refuseFocus("no such session", "--", "-$(reboot)\n")
	d.refuseFocus("no session needs you", "--next")
	d.refuseFocus("either", "--next", shared.ID)

	d.Do("quit")
	d.WaitGone("the pill to go", PillStrip, Dark.Panel)
	cmd := d.Agentik("focus", shared.ID)
	cmd.Env = append(slices.Clone(d.Env), "SWAYSOCK=/gone")
	if said, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(said), "unsupported compositor") {
		t.Errorf("with no compositor: %v: %s", err, said)
	}
}

func TestATerminalStartedFromAnotherIsTheOneFocused(t *testing.T) {
	d := NewDesk(t, bin)
	agent := d.AgentIn(monitor.Claude, "shop", func(script string) { d.Window("foot", "foot", "-T", "inner", script) })
	d.Wait("both windows", func() bool { return len(d.Windows()) == 2 })
	d.Window("foot", "cat")
	windows := d.Windows()
	d.jumpTo(windows[slices.IndexFunc(windows, func(w compositor.Window) bool { return w.Title == "inner" })].ID, agent.ID)
}

func TestNextVisitsBlockedThenUnseenAndWhatIsInViewIsSeen(t *testing.T) {
	d := NewDesk(t, bin)
	done, doneWindow := d.AgentInFoot(monitor.Claude, "done")
	asks, asksWindow := d.AgentInFoot(monitor.OMP, "asks")
	visited, visitedWindow := d.AgentInFoot(monitor.Claude, "visited")
	tmux := d.Tmux()
	hidden := tmux.Agent(monitor.Claude, "hidden", "new-session", "-d", "-s", "work")
	watched := tmux.Agent(monitor.Claude, "watched", "new-window", "-t", "work")
	tmuxWindow := tmux.Attach("work")
	d.Start()
	d.waitAgentIs(watched, monitor.Running)

	for _, agent := range []*demo.Agent{done, visited, hidden, watched} {
		agent.Finish("Done.")
		d.waitAgentIs(agent, monitor.Waiting)
	}
	d.Msg("[con_id=" + string(visitedWindow) + "] focus")
	asks.Ask("Which one?")
	d.waitAgentIs(asks, monitor.Blocked)

	d.jumpTo(asksWindow, "--next")
	d.jumpTo(doneWindow, "--next")
	if d.jumpTo(tmuxWindow, "--next"); tmux.Shown() != hidden.PID {
		t.Fatal("the hidden pane was not brought forward")
	}
	d.jumpTo(asksWindow, "--next")
	asks.Result("That one")
	d.waitAgentIs(asks, monitor.Running)
	d.refuseFocus("no session needs you", "--next")
}

func TestNextCyclesWithoutThePill(t *testing.T) {
	d := NewDesk(t, bin)
	waits, waitsWindow := d.AgentInFoot(monitor.Claude, "waits")
	asks, asksWindow := d.AgentInFoot(monitor.OMP, "asks")
	d.AgentInFoot(monitor.Claude, "works")
	waits.Finish("Done.")
	asks.Ask("Which one?")
	for _, window := range []compositor.WindowID{asksWindow, waitsWindow, asksWindow} {
		d.jumpTo(window, "--next")
	}
}

func TestThePillDoesNotExpandForTheWindowThatTheUserIsIn(t *testing.T) {
	d := NewDesk(t, bin)
	d.Configure("reduce_motion = true\n")
	other, _ := d.AgentInFoot(monitor.OMP, "other")
	here, _ := d.AgentInFoot(monitor.OMP, "here")
	d.Start()
	d.waitAgentIs(here, monitor.Running)
	here.Ask("Which of the two rollouts should I use?")
	if marks := d.WaitFor("the blocked count", PillStrip, Dark.Blocked); marks.Dx() > 280 {
		t.Errorf("the pill expanded to %v", marks)
	}
	other.Ask("Which of the two rollouts should I use?")
	d.Wait("the expansion", func() bool { return d.Find(PillStrip, Dark.Blocked).Dx() > 280 })
}

func TestTitlesWitnessPendingApprovals(t *testing.T) {
	d := NewDesk(t, bin)
	direct, _ := d.AgentInFoot(monitor.OMP, "direct")
	tmux := d.Tmux()
	inPane := tmux.Agent(monitor.OMP, "pane", "new-session", "-d", "-s", "work")
	d.Start()
	for _, agent := range []*demo.Agent{direct, inPane} {
		d.waitAgentIs(agent, monitor.Running)
		agent.Call("Cleaning", "rm -r build")
		d.setTitle(agent, "π ! shop")
		d.waitAgentIs(agent, monitor.Blocked)
		// The user approves. The command is long, so the journal says nothing.
		d.setTitle(agent, "π ⠋ shop")
		tmux.Do("send-keys", "-t", "work", "Enter")
		d.waitAgentIs(agent, monitor.Running)
	}
}

func TestThePanelClosesForAProvenFocusAndOtherwiseSaysWhy(t *testing.T) {
	d := NewDesk(t, bin)
	agent, window := d.AgentInFoot(monitor.OMP, "shop")
	windowless := d.Agent(monitor.Claude, "other")
	d.Window("foot", "cat")
	app := d.Start()
	d.waitAgentIs(windowless, monitor.Running)
	d.waitAgentIs(agent, monitor.Running)
	d.Do("panel-open")
	d.WaitPanel()

	d.Key("End", "f")
	d.Wait("the reason", func() bool { return strings.Contains(app.Said(), "cannot focus other: detached") })
	d.WaitFor("the reason in the panel", d.WaitPanel(), Dark.Blocked)
	d.Key("Home", "f")
	d.WaitNoPanel()
	d.Wait("the focus", func() bool { return compositor.Focused(d.Windows()) == window })
}

func TestOpenInTerminalForksWhatIsOwnedAndResumesWhatIsNot(t *testing.T) {
	swaytest.Need(t, "foot")
	d := NewDesk(t, bin)
	d.Env = append(d.Env, "AGENTIK_TERMINAL=foot")
	d.Write(".local/bin/test-omp", "#!/bin/sh\nprintf '%s|' \"$PWD\" \"$@\" >>\"$HOME/runs\"\nexec cat\n")
	d.Env = append(d.Env, "OMP_BIN=test-omp")
	agent := d.Agent(monitor.OMP, `-a "b" $(touch c); d`)
	app := d.Start()
	var want string
	for _, flag := range []string{"--fork", "--resume"} {
		d.waitAgentIs(agent, monitor.Running)
		if flag == "--resume" {
			agent.Kill()
			d.waitAgentIs(agent, monitor.Failed)
		}
		d.Do("panel-open")
		d.WaitPanel()
		d.Key("End", "t", "r", "r")
		d.WaitNoPanel()
		want += agent.Cwd + "|" + flag + "|" + agent.ID + "|"
		d.Wait("the harness to run with "+flag, func() bool {
			runs, _ := os.ReadFile(filepath.Join(d.Stage.Home, "runs"))
			return string(runs) == want
		})
	}
	d.Wait("two terminals", func() bool { return len(d.Windows()) == 2 })
	app.Kill()
	d.WaitGone("the pill to go", PillStrip, Dark.Panel)
	if windows := d.Windows(); len(windows) != 2 {
		t.Errorf("%d terminals outlived Agentik", len(windows))
	}
}

func TestThePillFollowsTheFocusedOutput(t *testing.T) {
	d := NewDesk(t, bin)
	d.Configure("[pill]\noutput = \"focused\"\n")
	d.Agent(monitor.Claude, "shop")
	d.Msg("create_output")
	d.Start()
	d.WaitFor("the pill", PillStrip, Dark.Panel)
	d.Msg("focus", "output", "HEADLESS-2")
	d.WaitGone("the pill to leave", PillStrip, Dark.Panel)
	d.Wait("the pill on the other output", func() bool { return !swaytest.Find(d.ScreenshotOf("HEADLESS-2"), Dark.Panel).Empty() })
}

func TestANotificationsActionFocusesTheTerminal(t *testing.T) {
	swaytest.Need(t, "mako")
	d := NewDesk(t, bin)
	_, conn := startBus(t, d)
	d.Background(d.Program("mako"))
	mako := conn.Object("org.freedesktop.Notifications", "/fr/emersion/Mako")
	var listed []map[string]dbus.Variant
	list := func() bool { return mako.Call("fr.emersion.Mako.ListNotifications", 0).Store(&listed) == nil }
	d.Wait("mako", list)
	d.Configure("notify = true\n")
	agent, window := d.AgentInFoot(monitor.OMP, "shop")
	d.Window("foot", "cat")
	d.Start()
	d.waitAgentIs(agent, monitor.Running)

	agent.Ask("Which one?")
	d.Wait("the notification", func() bool { return list() && len(listed) == 1 })
	d.Check(mako.Call("fr.emersion.Mako.InvokeAction", 0, listed[0]["id"].Value(), "focus").Err)
	d.Wait("the focus", func() bool { return compositor.Focused(d.Windows()) == window })
}
