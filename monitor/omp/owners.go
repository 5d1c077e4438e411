package omp

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentik/internal/proc"
	"agentik/monitor"
)

// claim ties a process to a top-level journal, which may not be written yet.
type claim struct {
	owner   monitor.Owner
	journal string
	cwd     string
}

// isWorker tells the helpers that share the agent's name and outlive it.
func isWorker(table proc.Table, process proc.Process) bool {
	return slices.ContainsFunc(table.Args(process.PID), func(arg string) bool { return strings.HasPrefix(arg, "__omp_worker") })
}

// identity is what does not change over a process's life.
type identity struct {
	ticks    uint64
	worker   bool
	terminal string
}

// claims finds each agent's journal: by its terminal's breadcrumb, else by what it holds open, else by its folder.
func (s *source) claims(p *monitor.Probe, layouts []layout) []claim {
	var found []claim
	var untied []proc.Process
	identities := map[int]identity{}
	usedTerminals := map[string]bool{}
	for _, process := range p.Running("omp") {
		id, known := s.identities[process.PID]
		if !known || id.ticks != process.Ticks {
			id = identity{process.Ticks, isWorker(p.Table, process), p.Table.Stdin(process.PID)}
		}
		identities[process.PID] = id
		if id.worker {
			continue
		}
		// Of two processes on one terminal, the older is suspended and the breadcrumb is the younger's.
		if crumb, ok := breadcrumb(p, layouts, process, id.terminal); ok && !usedTerminals[id.terminal] {
			usedTerminals[id.terminal] = true
			found = append(found, crumb)
			continue
		}
		held := heldJournals(p, process, s.env.UserHome, layouts)
		found = append(found, held...)
		if len(held) == 0 {
			untied = append(untied, process)
		} else {
			p.MayOwn(process.PID, "") // over ACP it may have more sessions than descriptors
		}
	}
	s.identities = identities

	paired := s.pairing.Pair(p, untied, func(_ string, since time.Time) []*monitor.Digest {
		var digests []*monitor.Digest
		for _, l := range layouts {
			digests = append(digests, slices.DeleteFunc(p.WrittenSince(l.tree(), Format, since), func(d *monitor.Digest) bool {
				return d.Exited || !l.holdsOMP(d) || slices.ContainsFunc(found, func(c claim) bool { return idFromPath(c.journal) == d.ID })
			})...)
		}
		return digests
	})
	for path, owner := range paired {
		found = append(found, claim{owner: owner, journal: path})
	}
	return found
}

func (l layout) holdsOMP(d *monitor.Digest) bool { return !l.shared || d.Dialect == monitor.OMP }

// breadcrumb reads "cwd\njournal\n". It outlives its writer, and terminals' numbers are used again.
func breadcrumb(p *monitor.Probe, layouts []layout, process proc.Process, terminal string) (claim, bool) {
	number, isTerminal := strings.CutPrefix(terminal, "/dev/")
	if !isTerminal || !strings.HasPrefix(number, "pts/") && !strings.HasPrefix(number, "tty") {
		return claim{}, false
	}
	var newest monitor.File
	for _, l := range layouts {
		if l.breadcrumbs == "" {
			continue
		}
		if file := p.Stat(filepath.Join(l.breadcrumbs, strings.ReplaceAll(number, "/", "-"))); file.Modified.After(newest.Modified) {
			newest = file
		}
	}
	if !newest.Exists() || !process.AliveAt(newest.Modified) {
		return claim{}, false
	}
	lines := strings.FieldsFunc(p.Text(newest.Path), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) < 2 || !filepath.IsAbs(lines[1]) {
		return claim{}, false
	}
	owner := monitor.Owner{Process: process, Ownership: monitor.Proven, Evidence: "the breadcrumb of " + terminal + " names it"}
	return claim{owner, filepath.Clean(lines[1]), lines[0]}, true
}

// heldJournals returns the top-level journals that a process has open. A subagent's lies in a folder named after one.
func heldJournals(p *monitor.Probe, process proc.Process, home string, layouts []layout) []claim {
	isOurs := func(path string) bool {
		return monitor.Below(path, home) || slices.ContainsFunc(layouts, func(l layout) bool { return monitor.Below(path, l.journals) }) ||
			monitor.Below(path, proc.Flag(p.Table.Args(process.PID), "--session-dir"))
	}
	owner := monitor.Owner{Process: process, Ownership: monitor.Proven, Evidence: "the process holds the journal open"}
	var held []claim
	for _, path := range p.OpenFiles(process.PID) {
		named, _ := filepath.Match("*T*_*.jsonl", filepath.Base(path))
		if named && isOurs(path) && p.Stat(path).Exists() && !p.Stat(filepath.Dir(path)+".jsonl").Exists() {
			held = append(held, claim{owner: owner, journal: path})
		}
	}
	return held
}
