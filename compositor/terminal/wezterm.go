package terminal

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/tidwall/gjson"

	"agentik/internal/proc"
)

// weztermTab matches panes by their tty, since WezTerm lists no pids.
func weztermTab(ctx context.Context, place Place, processes proc.Table) tab {
	gui, err := os.Readlink(programOf(place.owner.PID))
	if err != nil || len(place.inside) == 0 {
		return tab{}
	}
	tty := processes.Stdin(place.inside[len(place.inside)-1].PID)
	for _, socket := range listeningSockets(place.owner.PID) {
		if filepath.Base(socket) != "gui-sock-"+strconv.Itoa(place.owner.PID) {
			continue
		}
		ask := func(ctx context.Context, args ...string) (string, error) {
			return run(ctx, "wezterm", filepath.Join(filepath.Dir(gui), "wezterm"), []string{"WEZTERM_UNIX_SOCKET=" + socket},
				append([]string{"cli", "--no-auto-start"}, args...)...)
		}
		listing, _ := ask(ctx, "list", "--format", "json")
		for _, pane := range gjson.Parse(listing).Array() {
			if IsTTY(tty) && pane.Get("tty_name").Str == tty {
				return tab{show: func(ctx context.Context) error {
					if _, err := ask(ctx, "activate-pane", "--pane-id", strconv.FormatUint(pane.Get("pane_id").Uint(), 10)); err != nil {
						return fmt.Errorf("%w: %w", errNoPane, err)
					}
					return nil
				}}
			}
		}
	}
	return tab{}
}
