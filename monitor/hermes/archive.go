package hermes

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"agentik/monitor"
	"agentik/monitor/database"
)

// Archive implements monitor.Source.
func (s *source) Archive(p *monitor.Probe) ([]*monitor.Stored, error) {
	var found []*monitor.Stored
	var faults []error
	for _, home := range s.homes(p) {
		path := filepath.Join(home, "state.db")
		if !p.Stat(path).Exists() {
			continue
		}
		faults = append(faults, database.Read(p.Context, path, func(db *database.DB) {
			if !db.Has("sessions", "id") || !db.Has("messages", "id") {
				return
			}
			for _, row := range db.Query(`SELECT ` + db.Existing("sessions", sessionColumns+" estimated_cost_usd") + `,
					(SELECT max(id) FROM messages WHERE session_id = sessions.id) AS newest FROM sessions`) {
				if isListed(row) {
					found = append(found, archived(path, row))
				}
			}
		}))
	}
	return found, errors.Join(faults...)
}

func archived(path string, row database.Row) *monitor.Stored {
	read := func(ctx context.Context, out *monitor.Emitter, next func(monitor.Cursor) bool) error {
		return database.Read(ctx, path, func(db *database.DB) {
			if out.WantsConversation() {
				messagesOf(db, row["id"]).ReadAll(out, next)
			}
			// Hermes keeps only a session's totals.
			for _, replies := range db.Query("SELECT count(*) AS n FROM messages WHERE session_id = ? AND role = 'assistant'", row["id"]) {
				out.Time = row.Time("started_at")
				out.Usage(monitor.Usage{
					CallID: row["id"], Model: row["model"], Tokens: tokensOf(row),
					CostUSD: row.Number("estimated_cost_usd"), Calls: replies.Count("n"),
				})
			}
		})
	}
	return &monitor.Stored{Path: path, Modified: row.Time("started_at"), Version: fmt.Sprint(row), Known: headerOf(row), Rows: read}
}
