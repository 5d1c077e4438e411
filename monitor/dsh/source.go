// Package dsh observes DeepSeek Harness. It follows that project's documentation and source,
// and has not been tried against the real program.
package dsh

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentik/internal/proc"
	"agentik/monitor"
)

// Driver makes DeepSeek Harness's source.
var Driver = monitor.Driver{
	Harness: monitor.DSH,
	Program: "dsh",
	Install: "npm install -g @deepseek-ai/dsh",
	New:     func(env monitor.Env) monitor.Source { return source{env.Root("DSH_HOME", ".dsh")} },
}

const (
	lockName   = "session.lock"
	logPattern = "session*.jsonl*"
	// releasePoll is how often a server's locks are looked at again: letting one go changes no file.
	releasePoll = 30 * time.Second
)

type source struct{ root string }

func (s source) Folders() []string { return []string{s.root} }

func (s source) tree() monitor.Tree {
	return monitor.Tree{Root: filepath.Join(s.root, "sessions"), Depth: 2, Pattern: logPattern}
}

func formatOf(path string) monitor.Format {
	if filepath.Ext(path) == ".zstd" {
		return Format
	}
	return PlainFormat
}

func (source) Transcript(ctx context.Context, session monitor.Session, request monitor.PageRequest) (monitor.Page, error) {
	return formatOf(session.Journal).Transcript(ctx, session, request)
}

func (s source) Scan(p *monitor.Probe) ([]monitor.Session, error) {
	if !p.Stat(s.root).IsDir {
		return nil, nil
	}
	logs := s.tree()
	recent := p.Recent(logs)
	processes := p.Running("dsh")
	owners := lockHolders(p, processes, logs.Root)
	inferOwners(p, p.Newest(logs), processes, owners)

	var sessions []monitor.Session
	for dir, owner := range owners {
		digest := newestGeneration(p, dir)
		switch {
		case digest == nil || digest.LastTurn == "":
		case digest.Parent != "":
			sessions = append(sessions, digest.Subagent(owner, true))
		default:
			p.Holds(owner.PID, digest.ID)
			sessions = append(sessions, digest.Live(owner))
		}
	}
	for _, file := range recent {
		if digest := newestGeneration(p, filepath.Dir(file.Path)); digest != nil {
			sessions = append(sessions, digest.Ended())
		}
	}
	return monitor.KeepParentsRunning(sessions), nil
}

// lockHolders returns who holds each session's folder. The lock is never tried: dsh's own attempt would then fail.
func lockHolders(p *monitor.Probe, processes []proc.Process, root string) map[string]monitor.Owner {
	owners := map[string]monitor.Owner{}
	for _, process := range processes {
		owner := monitor.Owner{Process: process, Ownership: monitor.Proven, Evidence: "the process holds the session's lock"}
		if slices.Contains(p.Table.Args(process.PID), "web") {
			owner.Ownership = monitor.Hosted
			p.After(releasePoll)
		}
		for _, path := range p.OpenFiles(process.PID) {
			if filepath.Base(path) == lockName && monitor.Below(path, root) {
				owners[filepath.Dir(path)] = owner
			}
		}
	}
	return owners
}

// inferOwners covers the formats that have no lock: a session is open if it was written since a process began.
func inferOwners(p *monitor.Probe, logs []monitor.File, processes []proc.Process, owners map[string]monitor.Owner) {
	for _, file := range logs {
		dir := filepath.Dir(file.Path)
		i := slices.IndexFunc(processes, func(process proc.Process) bool { return process.AliveAt(file.Modified) })
		if i >= 0 && generation(filepath.Base(file.Path)) < 2 && !p.Stat(filepath.Join(dir, lockName)).Exists() {
			owners[dir] = monitor.Owner{Process: processes[i], Ownership: monitor.Ambiguous, Evidence: "written since a dsh process began"}
		}
	}
}

func newestGeneration(p *monitor.Probe, dir string) *monitor.Digest {
	name := newestName(p, dir)
	if name == "" {
		return nil
	}
	return p.Journal(filepath.Join(dir, name), formatOf(name))
}

// newestName returns the log of the highest format in a session's folder; an upgrade leaves the older ones there.
func newestName(p *monitor.Probe, dir string) string {
	names := slices.DeleteFunc(slices.Clone(p.List(dir)), func(name string) bool {
		return !strings.HasPrefix(name, "session.") || !strings.HasSuffix(strings.TrimSuffix(name, ".zstd"), ".jsonl")
	})
	if len(names) == 0 {
		return ""
	}
	return slices.MaxFunc(names, func(a, b string) int { return generation(a) - generation(b) })
}

// generation returns N of "session.vN.jsonl", or zero.
func generation(name string) int {
	number, _, _ := strings.Cut(strings.TrimPrefix(name, "session.v"), ".")
	n, _ := strconv.Atoi(number)
	return n
}
