package opencode

import (
	"cmp"
	"context"
	"time"

	"agentik/monitor"
	"agentik/monitor/database"
)

// Archive implements monitor.Source.
func (s *source) Archive(p *monitor.Probe) ([]*monitor.Stored, error) {
	if !p.Stat(s.database).Exists() {
		return nil, nil
	}
	var rows []database.Row
	err := database.Read(p.Context, s.database, func(db *database.DB) { rows = listSessions(db, time.Unix(0, 0), "[]") })
	found := make([]*monitor.Stored, len(rows))
	for i, row := range rows {
		found[i] = &monitor.Stored{
			Path: s.database, Modified: row.Time("time_updated"), Version: row["version"], Known: headerOf(row),
			Rows: func(ctx context.Context, out *monitor.Emitter, next func(monitor.Cursor) bool) (readErr error) {
				err := database.Read(ctx, s.database, func(db *database.DB) {
					_, readErr = Messages(db, row["id"], row.Time("time_created")).Read(0, out, next)
				})
				return cmp.Or(err, readErr)
			},
		}
	}
	return found, err
}
