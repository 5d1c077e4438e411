package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"

	"agentik/internal/control"
	"agentik/internal/loginenv"
	"agentik/internal/paths"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/monitor/listing"
)

// helpers are the programs that some features start. Agentik works without any of them.
var helpers = []struct{ program, purpose string }{
	{"xdg-open", "opens project folders and links; install xdg-utils"},
	{"tmux", "needed only to reach agents that run in its panes"},
	{"ssh", "needed only for [[remote]] hosts"},
}

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say what was found, what is missing, and why each session has its state",
		Long:  "Say what was found, what is missing, and why each session has its state.\nIt prints no prompt, reply or title.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			config, mistake := settings.LoadOrLastGood(paths.Config(), settings.LastGoodPath(paths.State()))
			ctx, watcher := command.Context(), newMonitor(config)
			table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			_, notRunning := control.Sessions.Call(ctx, paths.Runtime(), control.SessionsArgs{})
			reportDesktop(table, mistake, notRunning)
			reportHarnesses(table, watcher)
			reportHelpers(table)
			if err := table.Flush(); err != nil {
				return err
			}
			return cmp.Or(reportSessions(command.OutOrStdout(), watcher.Scan(ctx, monitor.LiveAndRecent)), mistake)
		},
	}
}

func reportDesktop(out io.Writer, mistake, notRunning error) {
	fmt.Fprintln(out, "Agentik")
	if mistake != nil {
		fmt.Fprintf(out, "  settings\t%v; what follows is under the last good settings, or the defaults\n", mistake)
	} else if _, err := os.Stat(paths.Config()); err == nil {
		fmt.Fprintf(out, "  settings\t%s\n", shortPath(paths.Config()))
	} else {
		fmt.Fprintf(out, "  settings\tthe defaults; %s does not exist\n", shortPath(paths.Config()))
	}
	if notRunning == nil {
		fmt.Fprintln(out, "  pill\trunning")
	} else {
		fmt.Fprintf(out, "  pill\t%v\n", notRunning)
	}
	if display := os.Getenv("WAYLAND_DISPLAY"); display != "" {
		fmt.Fprintf(out, "  display\t%s\n", display)
	} else {
		fmt.Fprintln(out, "  display\tWAYLAND_DISPLAY is not set: the pill cannot start here, but `agentik sessions` works")
	}
}

func reportHarnesses(out io.Writer, watcher *monitor.Monitor) {
	fmt.Fprintln(out, "\nHarnesses")
	for _, driver := range harnesses.Drivers {
		folders := watcher.Folders(driver.Harness)
		present := slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
			_, err := os.Stat(folder)
			return err != nil || slices.Contains(folders, filepath.Dir(folder))
		})
		program := findProgram(driver.Program)
		var finding string
		switch {
		case len(folders) == 0:
			finding = "switched off in [harness." + string(driver.Harness) + "]"
		case len(present) > 0:
			finding = "watching " + shortPath(present...)
		case program != "" && driver.Harness == monitor.Agentik:
			finding = "built in, and not used yet"
		case program != "":
			finding = fmt.Sprintf("installed, but %s does not exist; if it keeps its files elsewhere, set home in [harness.%s]",
				shortPath(folders[0]), driver.Harness)
		default:
			finding = "not found; " + driver.Install
		}
		if program != "" {
			finding += " (" + shortPath(program) + ")"
		}
		fmt.Fprintf(out, "  %s\t%s\n", driver.Harness.Name(), finding)
	}
}

func reportHelpers(out io.Writer) {
	fmt.Fprintln(out, "\nTools")
	for _, helper := range helpers {
		if path := findProgram(helper.program); path != "" {
			fmt.Fprintf(out, "  %s\t%s\n", helper.program, shortPath(path))
		} else {
			fmt.Fprintf(out, "  %s\tnot found: %s\n", helper.program, helper.purpose)
		}
	}
}

func reportSessions(out io.Writer, snapshot monitor.Snapshot) error {
	if len(snapshot.Warnings) > 0 {
		fmt.Fprintln(out, "\nWarnings")
	}
	for _, warning := range snapshot.Warnings {
		fmt.Fprintln(out, " ", listing.Warning(warning))
	}
	fmt.Fprintln(out, "\nSessions")
	return listing.Evidence(out, snapshot.Sessions)
}

// findProgram looks where a chat would. It returns nothing if the program is not there.
func findProgram(name string) string {
	path, _ := loginenv.LookPath(name)
	return path
}

func shortPath(paths ...string) string {
	short := make([]string, len(paths))
	for i, path := range paths {
		if below, found := strings.CutPrefix(path, xdg.Home+"/"); found {
			path = "~/" + below
		}
		short[i] = path
	}
	return strings.Join(short, ", ")
}
