package opencode

import (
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
	err := database.Read(p.Context, s.database, func(db *database.DB) { rows = listSessions(db, database.Selection{Since: time.Unix(0, 0)}) })
	found := make([]*monitor.Stored, len(rows))
	for i, row := range rows {
		found[i] = &monitor.Stored{
			Path: s.database, Modified: row.Time("time_updated"), Version: row["version"], Known: headerOf(row),
			Rows: func(ctx context.Context, out *monitor.Emitter, next func(monitor.Cursor) bool) error {
				return database.Read(ctx, s.database, func(db *database.DB) { messagesOf(db, row["id"], row.Time("time_created")).ReadAll(out, next) })
			},
		}
	}
	return found, err
}
