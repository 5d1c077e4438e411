package terminal

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentik/internal/proc"
)

func (l *Locator) throughZellij(ctx context.Context, server proc.Process, inside []proc.Process, depth int) (Place, error) {
	socket := proc.Flag(l.Processes.Args(server.PID), "--server")
	chosen, place := l.bestClient(ctx, l.clientsOfZellij(server.PID), depth)
	if chosen < 0 || len(inside) == 0 {
		return Place{Multiplexed: true}, fmt.Errorf("%w: no window is attached to Zellij session %q", ErrDetached, filepath.Base(socket))
	}
	place.Multiplexed, place.Hidden = true, true
	place.panes = slices.Insert(place.panes, 0, func(ctx context.Context) error {
		return selectZellijPane(ctx, server.PID, socket, inside[len(inside)-1].PID)
	})
	return place, nil
}

// clientsOfZellij lists the processes at the far ends of a server's sockets.
func (l *Locator) clientsOfZellij(server int) []int {
	clients, known := l.zellijClients[server]
	if known {
		return clients
	}
	peers := peersOf(server)
	isPeer := func(inode uint32) bool { return slices.Contains(peers, inode) }
	for _, process := range l.Processes.All() {
		if process.Comm == "zellij" && process.PID != server && slices.ContainsFunc(socketsOf(process.PID), isPeer) {
			clients = append(clients, process.PID)
		}
	}
	if l.zellijClients == nil {
		l.zellijClients = map[int][]int{}
	}
	l.zellijClients[server] = clients
	return clients
}

// selectZellijPane succeeds only if every client then shows the pane: nothing ties a client's id to its window.
func selectZellijPane(ctx context.Context, server int, socket string, paneProcess int) error {
	pane, known := zellijPaneOf(paneProcess)
	if !known {
		return fmt.Errorf("%w: Zellij did not name it", errNoPane)
	}
	// The socket is FOLDER/VERSION/SESSION.
	env := []string{"ZELLIJ_SOCKET_DIR=" + filepath.Dir(filepath.Dir(socket))}
	act := func(action ...string) (string, error) {
		return run(ctx, "zellij", programOf(server), env, append([]string{"--session=" + filepath.Base(socket), "action"}, action...)...)
	}
	_, _ = act("focus-pane-id", pane) // it also fails when the pane has the focus already
	listing, err := act("list-clients")
	if err != nil {
		return fmt.Errorf("%w: %w", errNoPane, err)
	}
	var shown []string
	for row := range strings.Lines(listing) {
		if columns := strings.Fields(row); len(columns) >= 2 && columns[0] != "CLIENT_ID" {
			shown = append(shown, columns[1])
		}
	}
	if !slices.Equal(slices.Compact(shown), []string{pane}) {
		return fmt.Errorf("%w: that takes Zellij 0.44.1 or later, with one client attached", errNoPane)
	}
	return nil
}

// zellijPaneOf takes one variable from the process that the server started for a pane.
// Zellij offers no other tie between a pane and a process.
func zellijPaneOf(pid int) (string, bool) {
	environment, _ := os.ReadFile(procPath(pid, "environ"))
	defer clear(environment)
	for entry := range bytes.SplitSeq(environment, []byte{0}) {
		if value, found := bytes.CutPrefix(entry, []byte("ZELLIJ_PANE_ID=")); found {
			id, err := strconv.ParseUint(string(value), 10, 32)
			return fmt.Sprint("terminal_", id), err == nil
		}
	}
	return "", false
}
