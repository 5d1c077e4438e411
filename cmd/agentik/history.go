package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentik/internal/paths"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/history"
	"agentik/monitor/listing"
)

// openHistory fails on a mistake in the settings, because the defaults would index excluded projects.
func openHistory() (history.History, settings.Usage, error) {
	config, err := settings.Load(paths.Config())
	return history.History{
		Monitor:     newMonitor(config),
		UsageStore:  filepath.Join(paths.State(), "usage.db"),
		SearchIndex: cmp.Or(os.Getenv("AGENTIK_JOURNAL_INDEX"), filepath.Join(paths.Cache(), "search.db")),
	}, config.Usage, err
}

// progressLine shows on a terminal how far a long reading has come. Call erase before printing anything else.
func progressLine(messages io.Writer) (show func(done, total int64), erase func()) {
	if !isTerminal(messages) {
		return nil, func() {}
	}
	const quietFor, every, eraseLine = 400 * time.Millisecond, 100 * time.Millisecond, "\r\x1b[K"
	next := time.Now().Add(quietFor)
	show = func(done, total int64) {
		if now := time.Now(); now.After(next) && total > 0 {
			next = now.Add(every)
			fmt.Fprintf(messages, eraseLine+"Reading history: %d%% of %d MiB", 100*done/total, total>>20)
		}
	}
	return show, func() { fmt.Fprint(messages, eraseLine) }
}

func isTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func printWarnings(command *cobra.Command, warnings []monitor.Warning) {
	for _, warning := range warnings {
		fmt.Fprintln(command.ErrOrStderr(), "agentik:", listing.Warning(warning))
	}
}

func printDocument[Document any](out io.Writer, document Document) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}
