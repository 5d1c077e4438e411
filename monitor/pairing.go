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
			return d.Cwd != cwd || p.Stat(d.Journal).Modified.Equal(g.retired[d.Journal])
		})
		claims := g.claims(rivals, journals)
		for _, process := range rivals {
			i := slices.IndexFunc(journals, func(d *Digest) bool {
				claimant, claimed := claims[d.Journal]
				return (!claimed || claimant == process.PID) && process.AliveAt(p.Stat(d.Journal).Modified)
			})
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

// claims returns the pid with the best claim to each journal: the one that had it in the
// previous scan, else the one that was starting when the journal began.
func (g *Pairing) claims(rivals []proc.Process, journals []*Digest) map[string]int {
	claims := map[string]int{}
	byStart := slices.SortedFunc(slices.Values(journals), func(a, b *Digest) int { return a.Started.Compare(b.Started) })
	var newcomers []proc.Process
	for _, rival := range slices.Backward(rivals) {
		if i := slices.IndexFunc(byStart, func(d *Digest) bool { return g.owners[d.Journal].PID == rival.PID }); i >= 0 {
			claims[byStart[i].Journal] = rival.PID
		} else {
			newcomers = append(newcomers, rival)
		}
	}
	for _, rival := range newcomers {
		if i := slices.IndexFunc(byStart, func(d *Digest) bool {
			return claims[d.Journal] == 0 && rival.AliveAt(d.Started) && d.Started.Sub(rival.Started) < startUp
		}); i >= 0 {
			claims[byStart[i].Journal] = rival.PID
		}
	}
	return claims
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
			continue
		}
		if digest := p.Journal(file.Path, format); digest != nil {
			digests = append(digests, digest)
		}
	}
	return digests
}
