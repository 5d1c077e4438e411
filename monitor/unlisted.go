package monitor

import (
	"cmp"
	"strings"
)

// unlisted finds one ended conversation that a source's scan reaches only by reading all history:
// an old subagent, or an archived session.
type unlisted struct {
	Source
	id string
}

func (u unlisted) Scan(p *Probe) ([]Session, error) {
	all, err := u.Archive(p)
	for _, stored := range all {
		known := stored.Known
		if known.ID == "" && (known.Parent != "" || strings.Contains(stored.Path, u.id)) {
			header, _ := stored.Identify() // one that cannot be read is not found
			known.ID = header.ID
		}
		if known.ID != u.id || stored.Rows != nil {
			continue
		}
		if digest := p.Journal(stored.Path, stored.Format); digest != nil {
			session := digest.Ended()
			session.ID, session.Cwd, session.Title = u.id, cmp.Or(known.Cwd, session.Cwd), cmp.Or(known.Title, session.Title)
			if known.Parent != "" {
				session.Parent, session.ForkedFrom = known.Parent, ""
			}
			return []Session{session}, nil
		}
	}
	return nil, err
}
