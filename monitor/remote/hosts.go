// Package remote shows the agents of other machines, by running Agentik there through the user's ssh.
// What a host sends is untrusted: it is bounded and cleaned, and its pids and files are dropped.
package remote

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"agentik/internal/loginenv"
	"agentik/internal/settings"
	"agentik/monitor"
)

// LocalOnlyVariable is set for the Agentik at the far end of a link, which then opens no links of
// its own. Two machines that list each other would otherwise never stop connecting.
const LocalOnlyVariable = "AGENTIK_LOCAL_ONLY"

// Hosts keeps a link to each configured machine. Its methods are safe for concurrent use.
type Hosts struct {
	env     func() loginenv.Env
	home    string
	changed chan struct{}
	running sync.WaitGroup

	mu       sync.Mutex // guards the fields below, and each link's report
	links    map[string]*link
	excluded monitor.Exclusions
}

// New returns a set with no hosts. It calls env, on another goroutine, before each run of ssh.
func New(env func() loginenv.Env, home string) *Hosts {
	return &Hosts{env: env, home: home, changed: make(chan struct{}, 1), links: map[string]*link{}}
}

// Changed receives a value when Merge may give a new result.
func (h *Hosts) Changed() <-chan struct{} { return h.changed }

// Configure opens and closes links to match the settings. Those that stay the same stay up.
func (h *Hosts) Configure(config *settings.Settings) {
	excluded := monitor.Exclude(config.ExcludedProjects, h.home)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.excluded = excluded
	kept := map[string]*link{}
	for _, wanted := range config.Remote {
		host := strings.TrimSpace(wanted.Host)
		switch open := h.links[host]; {
		case kept[host] != nil:
		case open != nil && slices.Equal(open.command, wanted.Command):
			kept[host] = open
		default:
			kept[host] = h.open(host, wanted.Command)
		}
	}
	for host, open := range h.links {
		if kept[host] != open {
			open.stop()
		}
	}
	h.links = kept
	h.signal()
}

func (h *Hosts) open(host string, command []string) *link {
	ctx, stop := context.WithCancel(context.Background())
	opened := &link{host: host, command: command, stop: stop, answered: make(chan struct{})}
	answered := sync.OnceFunc(func() { close(opened.answered) })
	h.running.Go(func() {
		opened.keepUp(ctx, h.env, func(latest report) {
			h.mu.Lock()
			opened.latest = latest
			h.mu.Unlock()
			answered()
			h.signal()
		})
	})
	return opened
}

func (h *Hosts) signal() {
	select {
	case h.changed <- struct{}{}:
	default:
	}
}

// Settle waits until every host has answered or failed once. Those that take longer than
// limit get a warning.
func (h *Hosts) Settle(ctx context.Context, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	h.mu.Lock()
	links := slices.Collect(maps.Values(h.links))
	h.mu.Unlock()
	for _, open := range links {
		select {
		case <-open.answered:
		case <-ctx.Done():
			h.mu.Lock()
			if open.latest.received.IsZero() && open.latest.failure == "" {
				open.latest.failure = "no answer within " + limit.String()
			}
			h.mu.Unlock()
		}
	}
}

// Close ends every link, and returns when their ssh processes have ended.
func (h *Hosts) Close() {
	h.Configure(&settings.Settings{})
	h.running.Wait()
}

// Merge returns local with every host's sessions and warnings added, in a snapshot's order.
func (h *Hosts) Merge(local monitor.Snapshot) monitor.Snapshot {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.links) == 0 {
		return local
	}
	merged := monitor.Snapshot{Sessions: slices.Clone(local.Sessions), Warnings: slices.Clone(local.Warnings)}
	for _, host := range slices.Sorted(maps.Keys(h.links)) {
		latest := h.links[host].latest
		merged.Sessions = append(merged.Sessions, latest.visible(h.excluded, h.home)...)
		merged.Warnings = append(merged.Warnings, latest.allWarnings(host)...)
	}
	monitor.Sort(merged.Sessions)
	return merged
}
