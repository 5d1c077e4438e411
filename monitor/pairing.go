package monitor

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"agentik/internal/proc"
)

// startUp is how soon after its own start a process begins its first session, at the latest.
const startUp = 15 * time.Second

// Pairing ties processes to journals for a harness that records no tie: by folder, and by
// what was written since each process began. Its zero value is ready for use.
type Pairing struct {
	owners  map[string]proc.Process // the previous scan's result, by journal
	retired map[string]time.Time    // journals whose owner has ended, and their last write by then
}

// Pair returns the owners of journals, by path. processes are youngest first. candidates
// returns the top-level journals of a folder that were written since a time, newest first.
func (g *Pairing) Pair(p *Probe, processes []proc.Process, candidates func(cwd string, since time.Time) []*Digest) map[string]Owner {
	g.retire(p)
	byFolder := map[string][]proc.Process{}
	for _, process := range processes {
		cwd := p.Table.Cwd(process.PID)
		byFolder[cwd] = append(byFolder[cwd], process)
	}
	owners := map[string]Owner{}
	for cwd, rivals := range byFolder {
		oldest := rivals[len(rivals)-1]
		journals := slices.DeleteFunc(candidates(cwd, oldest.Started.Add(-time.Second)), func(d *Digest) bool {
			return d.Cwd != cwd || !p.Stat(d.Journal).Modified.After(g.retired[d.Journal])
		})
		for _, process := range rivals {
			i := slices.IndexFunc(journals, func(d *Digest) bool { return g.fits(p, process, rivals, d) })
			if i < 0 {
				p.MayOwn(process.PID, "") // it may have resumed anything, and not written yet
				continue
			}
			p.MayOwn(process.PID, cwd)
			owners[journals[i].Journal] = InferredOwner(process, len(rivals))
			journals = slices.Delete(journals, i, i+1)
		}
	}
	g.owners = map[string]proc.Process{}
	for path, owner := range owners {
		g.owners[path] = owner.Process
	}
	return owners
}

// InferredOwner is a process that is tied to a journal by folder and time alone, as one of several rivals or by itself.
func InferredOwner(process proc.Process, rivals int) Owner {
	if rivals == 1 {
		return Owner{process, Sole, "the only such process in its folder, and written since that began"}
	}
	return Owner{process, Ambiguous, fmt.Sprintf("written since one of %d such processes in its folder began", rivals)}
}

// fits reports whether process can own a journal, and no rival has the better claim.
func (g *Pairing) fits(p *Probe, process proc.Process, rivals []proc.Process, d *Digest) bool {
	if !process.AliveAt(p.Stat(d.Journal).Modified) {
		return false
	}
	claimant := slices.IndexFunc(rivals, func(rival proc.Process) bool { return rival.PID == g.owners[d.Journal].PID })
	if claimant < 0 {
		claimant = slices.IndexFunc(rivals, func(rival proc.Process) bool {
			return rival.AliveAt(d.Started) && d.Started.Sub(rival.Started) < startUp
		})
	}
	return claimant < 0 || rivals[claimant].PID == process.PID
}

// retire keeps the journal of a process that has ended from passing to its neighbour.
func (g *Pairing) retire(p *Probe) {
	if g.retired == nil {
		g.retired = map[string]time.Time{}
	}
	for path, owner := range g.owners {
		if now, alive := p.Process(owner.PID); !alive || now.Ticks != owner.Ticks {
			g.retired[path] = p.Stat(path).Modified
		}
	}
	if len(g.retired) > 4*newestKept {
		times := slices.SortedFunc(maps.Values(g.retired), time.Time.Compare)
		maps.DeleteFunc(g.retired, func(_ string, t time.Time) bool { return t.Before(times[len(times)/2]) })
	}
}

// WrittenSince returns the digests of a tree's newest journals that were written since a time, newest first.
func (p *Probe) WrittenSince(tree Tree, format Format, since time.Time) []*Digest {
	var digests []*Digest
	for _, file := range p.Newest(tree) {
		if file.Modified.Before(since) {
			break
		}
		if digest := p.Journal(file.Path, format); digest != nil {
			digests = append(digests, digest)
		}
	}
	return digests
}
