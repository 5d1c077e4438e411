package terminal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agentik/internal/proc"
)

const tmuxClientComm = "tmux: client"

// Text that users choose comes last, or cannot hold a tab. The -u flag keeps tabs in the C locale.
const (
	paneFormat = "pane\t#{pid}\t#{pane_pid}\t#{session_id}\t#{window_id}.#{pane_id}\t" +
		"#{window_active}#{pane_active}\t#{session_name}\t#{pane_title}"
	clientFormat = "client\t#{client_control_mode}\t#{client_pid}\t#{session_id}\t#{client_activity}\t#{client_tty}\t" +
		"#{destroy-unattached}"
)

type tmuxServer struct {
	pid     int
	socket  string
	panes   []tmuxPane   // one entry for each session that a pane is in
	clients []tmuxClient // the most recently used first
	err     error
}

type tmuxPane struct {
	pid                  int
	session, sessionName string
	target, title        string
	active               bool
}

type tmuxClient struct {
	pid, activity int
	session, tty  string
	holdsSession  bool // its session would be destroyed if it left
}

func (l *Locator) throughTmux(ctx context.Context, process proc.Process, inside []proc.Process, depth int) (Place, error) {
	server := l.tmuxServer(ctx, process.PID)
	if server.err != nil {
		return Place{Multiplexed: true}, server.err
	}
	panes := slices.DeleteFunc(slices.Clone(server.panes), func(pane tmuxPane) bool { return !hasProcess(inside, pane.pid) })
	if len(panes) == 0 {
		return Place{Multiplexed: true}, fmt.Errorf("%w: tmux runs it in none of its panes", ErrDetached)
	}
	paneFor := func(client tmuxClient) int {
		return slices.IndexFunc(panes, func(pane tmuxPane) bool { return pane.session == client.session })
	}
	attached := slices.DeleteFunc(slices.Clone(server.clients), func(client tmuxClient) bool { return paneFor(client) < 0 })
	client, place, found := l.bestTmuxClient(ctx, attached, depth)
	pane := panes[max(0, paneFor(client))]
	if !found {
		detached := Place{Multiplexed: true, PaneTitle: pane.title}
		if client, place, found = l.bestTmuxClient(ctx, server.freeClients(), depth); !found {
			return detached, fmt.Errorf("%w: no window is attached to tmux session %q", ErrDetached, pane.sessionName)
		}
		if !l.SwitchClient {
			return detached, fmt.Errorf("%w: its tmux session is %q, and your terminal shows another", ErrOtherSession, pane.sessionName)
		}
	}
	place.Multiplexed, place.PaneTitle = true, pane.title
	place.Hidden = place.Hidden || !pane.active || pane.session != client.session
	place.panes = slices.Insert(place.panes, 0, func(ctx context.Context) error {
		// This sets session, window and pane at once, and unzooms a sibling.
		_, err := server.run(ctx, "switch-client", "-c", client.tty, "-t", pane.session+":"+pane.target)
		return err
	})
	return place, nil
}

func (l *Locator) bestTmuxClient(ctx context.Context, clients []tmuxClient, depth int) (tmuxClient, Place, bool) {
	pids := make([]int, len(clients))
	for i, client := range clients {
		pids[i] = client.pid
	}
	if chosen, place := l.bestClient(ctx, pids, depth); chosen >= 0 {
		return clients[chosen], place, true
	}
	return tmuxClient{}, Place{}, false
}

func (l *Locator) tmuxServer(ctx context.Context, pid int) *tmuxServer {
	if known := l.servers[pid]; known != nil {
		return known
	}
	server := &tmuxServer{pid: pid}
	if sockets := listeningSockets(pid); len(sockets) == 0 {
		server.err = fmt.Errorf("%w: its tmux server (process %d) has no socket", ErrDetached, pid)
	} else {
		server.socket = sockets[0]
		var listing string
		listing, server.err = server.run(ctx, "list-panes", "-a", "-F", paneFormat, ";", "list-clients", "-F", clientFormat)
		server.parse(listing)
	}
	if l.servers == nil {
		l.servers = map[int]*tmuxServer{}
	}
	l.servers[pid] = server
	return server
}

// freeClients lists those that can be taken to another session with nothing lost.
func (s *tmuxServer) freeClients() []tmuxClient {
	return slices.DeleteFunc(slices.Clone(s.clients), func(client tmuxClient) bool { return client.holdsSession })
}

// run uses the server's own program, since a client of another version may be refused.
func (s *tmuxServer) run(ctx context.Context, args ...string) (string, error) {
	return run(ctx, "tmux", programOf(s.pid), nil, append([]string{"-u", "-S", s.socket}, args...)...)
}

func (s *tmuxServer) parse(listing string) {
	number := func(text string) int {
		n, _ := strconv.Atoi(text)
		return n
	}
	for line := range strings.Lines(listing) {
		switch f := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 8); {
		// A newer server may have taken over the socket's path.
		case len(f) == 8 && f[0] == "pane" && number(f[1]) == s.pid:
			s.panes = append(s.panes, tmuxPane{
				pid: number(f[2]), session: f[3], target: f[4], active: f[5] == "11", sessionName: f[6], title: f[7],
			})
		case len(f) == 7 && f[0] == "client" && f[1] == "0":
			s.clients = append(s.clients, tmuxClient{
				pid: number(f[2]), session: f[3], activity: number(f[4]), tty: f[5],
				holdsSession: f[6] != "0" && f[6] != "off", // the option was a flag before tmux 3.4
			})
		}
	}
	slices.SortStableFunc(s.clients, func(a, b tmuxClient) int { return cmp.Compare(b.activity, a.activity) })
}

// HoldsMultiplexer reports whether a window's process has a multiplexer's client below it.
func HoldsMultiplexer(processes proc.Table, pid int) bool {
	return slices.ContainsFunc(proc.Descendants(processes, pid), func(p proc.Process) bool {
		return p.Comm == tmuxClientComm || p.Comm == "zellij"
	})
}

// TmuxTTYs lists the terminals of the tmux clients below a window's process.
func TmuxTTYs(processes proc.Table, pid int) (ttys []string) {
	for _, process := range proc.Descendants(processes, pid) {
		if process.Comm == tmuxClientComm && IsTTY(processes.Stdin(process.PID)) {
			ttys = append(ttys, processes.Stdin(process.PID))
		}
	}
	return ttys
}
